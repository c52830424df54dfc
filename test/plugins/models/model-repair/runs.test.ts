import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { ask, HELLO, noticesOf, refuse, streamOf } from "../../../support/models.ts";
import { tempProject } from "../../../support/project.ts";

const APPEND = { command: "echo ok >> ran.txt" };
const outage = refuse(503, { message: "Overloaded" });

test("cut and stalled streams, 429 and 5xx are retried in view, and the tool runs once", async () => {
  const whole = {
    tool_calls: [{ index: 0, id: "c", function: { name: "run_command", arguments: JSON.stringify(APPEND) } }],
  };
  const cut = (context) => (streamOf([whole])(context), context.res.write("", () => context.res.destroy()), undefined);
  const model = await scriptedModel([
    cut,
    refuse(429, { message: "Slow down" }, { "retry-after-ms": "1200" }),
    call("run_command", APPEND),
    streamOf([{ content: "Half" }]),
    outage,
    say("Whole."),
  ]);
  const project = tempProject();
  const { status, stdout, stderr } = await project.run(["-y", "--set", "stallTimeoutSeconds=0.5", "Go"], { model });
  expect([status, stdout.trim(), project.read("ran.txt").trim()]).toEqual([0, "Whole.", "ok"]);
  expect(stderr).toMatch(/cut off[^]*Slow down. Retrying in 1.2 s[^]*sent nothing for 0.5 s[^]*Overloaded/);
  expect(project.events("notice").flatMap(({ retry }) => retry?.attempt ?? [])).toEqual([1, 2, 1, 2]);
});

test.each([
  [refuse(401, { message: "Bad key not-a-real-key" }), /Bad key \[key\][^]*sleepycode login/],
  [refuse(429, { message: "Quota", code: "insufficient_quota" }), /no credit/],
  [refuse(429, { message: "Later" }, { "retry-after": "3600" }), /wait 60 minutes/],
])("a failure that waiting will not fix ends the run at once (%#)", async (step, message) => {
  const model = await scriptedModel([step]);
  const { status, stderr } = await tempProject().run(["Go"], { model });
  expect([status, model.requests.length]).toEqual([1, 1]);
  expect(stderr).toMatch(message);
});

test("the thread's fallback model takes over for the run, and is remembered", async () => {
  const steps = [call("list_directory", { path: "." })];
  const model = await scriptedModel((context) =>
    context.body.model === "spare" ? (steps.shift() ?? say("Done.")) : outage(context),
  );
  const project = tempProject({}, { home: { "settings.json": { maxRetries: 0 } } });
  expect((await project.run(["--fallback-model", "spare", "Go"], { model })).status).toBe(0);
  expect((await project.run(["--continue", "More"], { model })).status).toBe(0);
  expect(model.requests.map((body) => body.model)).toEqual(["scripted", "spare", "spare", "scripted", "spare"]);
  expect(project.events("assistant").at(-1).model).toBe("custom/spare");
});

test("a call written as text needs approval like any other", async () => {
  const model = await scriptedModel([
    say(
      "<think>hm</think><function=write_file><parameter=path>a.txt</parameter><parameter=content>1</parameter></function>",
    ),
  ]);
  const project = tempProject();
  expect((await project.run(["Go"], { model })).status).toBe(3);
  expect(project.has("a.txt")).toBe(false);
  expect(project.events("assistant")).toMatchObject([{ text: "", reasoning: "hm", calls: [{ name: "write_file" }] }]);
});

test("almost valid JSON is repaired, and half a written call is sent back to the model", async () => {
  const half = '<tool_call>{"name": "run_command", "arguments": {"command": "echo ok >> half.txt';
  const model = await scriptedModel([call("run_command", "{command: 'echo ok >> ran.txt',}"), say(half)]);
  const project = tempProject();
  await project.run(["-y", "Go"], { model });
  expect([project.has("ran.txt"), project.has("half.txt")]).toEqual([true, false]);
  expect(model.lastToolResult()).toMatch(/not valid JSON/);
});

test("a model that repeats itself is warned at five and stopped at seven", async () => {
  const model = await scriptedModel(() => call("read_file", { path: "missing.txt" }));
  const project = tempProject();
  const { status } = await project.run(["Go"], { model });
  expect([status, project.events("run-end")[0].error.code]).toEqual([1, "model.repeating"]);
  expect(model.requests.map((body) => body.messages.at(-1).content.includes("5 times in a row"))).toEqual([
    false,
    false,
    false,
    false,
    false,
    true,
    false,
  ]);
});

test("the same call with a changing result is no loop", async () => {
  const model = await scriptedModel(Array(8).fill(call("run_command", { command: "echo x >> n.txt; cat n.txt" })));
  const project = tempProject();
  expect((await project.run(["-y", "Go"], { model })).status).toBe(0);
  expect(noticesOf(project)).toEqual([]);
});

test("an answer from an Ollama window that dropped messages is discarded, and the window is remembered", async () => {
  const routes = {
    "/v1/models": { data: [{ id: "scripted" }] },
    "/api/ps": { models: [{ model: "scripted:latest", context_length: 4096 }] },
  };
  const model = await scriptedModel([], { routes });
  const project = tempProject();
  const long = { ...HELLO, messages: [{ role: "user", text: "word ".repeat(4000) }] };
  await expect(ask((await project.open({ model })).workspace, undefined, long)).rejects.toMatchObject({
    record: {
      code: "model.overflow",
      next: expect.stringContaining("OLLAMA_CONTEXT_LENGTH"),
      details: { contextWindow: 4096 },
    },
  });
  const { workspace } = await project.open({ model });
  const opened = await (await workspace.get("models")).open();
  expect(opened.info.contextWindow).toBe(4096);

  routes["/api/ps"].models[0].context_length = 2048;
  const shorter = { ...HELLO, messages: [{ role: "user", text: "word ".repeat(2000) }] };
  await expect(ask(workspace, undefined, shorter)).rejects.toMatchObject({
    record: { details: { contextWindow: 2048 } },
  });

  routes["/api/ps"].models[0].context_length = 32768;
  expect((await ask(workspace, undefined, long)).text).toBe("Done.");
  expect(opened.info.contextWindow).toBe(32768);
});

test("a server that counts far less than it was sent is reported", async () => {
  const model = await scriptedModel([{ text: "Hi", usage: { prompt_tokens: 2048, completion_tokens: 1 } }]);
  const { stderr } = await tempProject().run(["-"], { model, input: "word ".repeat(14_400) });
  expect(stderr).toMatch(/counted 2048 tokens[^]*sleepycode doctor custom\/scripted/);
});
