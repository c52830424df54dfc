import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { openSession } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";

const tokens = (body) => Math.ceil(JSON.stringify(body).length / 4);
const prose = (label, lines) =>
  Array.from({ length: lines }, (_, line) => `${label}.${line}: a line that is only here to fill the window.\n`).join(
    "",
  );
const notes = (count, lines) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`notes/${n}.txt`, prose(`Note ${n}`, lines)]));
const read = (n) => call("read_file", { path: `notes/${n}.txt` });
const text = (body) => JSON.stringify(body.messages);

/** A server that refuses what exceeds `window`. Requests without tools are summaries. */
async function server(steps, { window = Infinity, tell = true, summary = () => say("SUMMARY") } = {}) {
  const seen = { steps: [], summaries: [], refused: [] };
  const model = await scriptedModel(
    (request) => {
      const { body, json } = request;
      if (tokens(body) > window) {
        seen.refused.push(body);
        const message = tell
          ? `This model's maximum context length is ${window} tokens.`
          : "Please reduce the length of the messages.";
        return json(400, { error: { message, code: "context_length_exceeded" } });
      }
      if (!body.tools) return (seen.summaries.push(body), summary(request));
      return steps[seen.steps.push(body) - 1] ?? say("Done.");
    },
    { routes: { "/v1/models": { data: [{ id: "scripted" }] } } },
  );
  return { model, ...seen };
}

function expectPaired({ messages }) {
  const asked = messages.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  expect(messages.flatMap(({ tool_call_id }) => tool_call_id ?? [])).toEqual(asked);
  expect(messages[1].role).toBe("user");
}

test("a 500-step run finishes in a 16k window with the first request still in view", async () => {
  const project = tempProject(notes(500, 30));
  const script = [
    call("update_plan", { steps: [{ text: "Read them all", status: "active" }] }),
    call("write_file", { path: "out.txt", content: "x" }),
  ];
  const { model, steps, summaries, refused } = await server(
    [...script, ...Array.from({ length: 498 }, (_, n) => read(n))],
    { window: 16_000 },
  );
  const run = await project.run(
    ["-y", "--max-steps", "0", "--set", "contextWindow=16000", "Read every note, in order."],
    { model },
  );
  expect([run.status, steps.length, refused.length]).toEqual([0, 501, 0]);
  expect(summaries.length).toBeGreaterThan(0);
  for (const [index, body] of steps.entries()) {
    expectPaired(body);
    expect(text(body)).toContain("Read every note, in order.");
    if (index > 2) expect(body.messages.at(-1).content).toContain(`Note ${index - 3}.29`);
  }
  expect(text(steps.at(-1))).toMatch(/SUMMARY.*\[active\] Read them all.*out\.txt/);
  expect(project.events("tool-result").filter((result) => result.text.includes(".29: a line"))).toHaveLength(498);
});

test("old tool output goes first, with no request for a summary", async () => {
  const { model, steps, summaries } = await server(Array.from({ length: 12 }, (_, n) => read(n)));
  await (await openSession(tempProject(notes(12, 100)), { model, flags: { contextWindow: 16_000 } })).prompt();
  expect(summaries).toEqual([]);
  expect(text(steps.at(-1))).toContain("Old output, removed");
  expect(Math.max(...steps.map(tokens))).toBeLessThan(13_500);
});

test("a threshold of 0 compacts nothing automatically", async () => {
  const { model } = await server(Array.from({ length: 12 }, (_, n) => read(n)));
  const { prompt, events } = await openSession(tempProject(notes(12, 100)), {
    model,
    flags: { contextWindow: 16_000, autoSummarizeThreshold: 0 },
  });
  await prompt();
  expect([events("tool-result").length, events("compaction")]).toEqual([12, []]);
});

test("when the server's count passes the threshold in mid-turn, the live request and the plan stay verbatim", async () => {
  const heavy = {
    ...call("update_plan", { steps: [{ text: "Rename it", status: "active" }] }),
    usage: { prompt_tokens: 95_000, completion_tokens: 5 },
  };
  const { model, steps } = await server([say("X is done."), read(0), heavy]);
  const { prompt } = await openSession(tempProject(notes(1, 5)), { model, flags: { contextWindow: 100_000 } });
  await prompt("Task X");
  await prompt("Task Y: rename foo");
  const users = steps.at(-1).messages.filter(({ role }) => role === "user");
  expect(users).toHaveLength(1);
  expect(users[0].content).toMatch(
    /Task X[^]*SUMMARY[^]*\[active\] Rename it[^]*<\/attachment>\n\nTask Y: rename foo$/,
  );
});

/** A thread of about 20k tokens of plain messages. */
async function longChat() {
  const project = tempProject();
  const { model } = await server(Array.from({ length: 20 }, (_, n) => say(prose(`Answer ${n}`, 70))));
  const { prompt } = await openSession(project, { model });
  for (let n = 0; n < 20; n++) await prompt(`Question ${n}`);
  return project;
}

test.each([
  ["reports its window", {}],
  ["does not report its window", { tell: false }],
  ["cannot summarise", { summary: ({ json }) => json(400, { error: { message: "No" } }) }],
  ["cuts its summaries off", { summary: () => ({ text: "SUMM", finish: "length" }) }],
])("an overflow is survived, and no refused request is sent again, on a server that %s", async (_, options) => {
  const project = await longChat();
  const { model, steps, refused } = await server([], { window: 8000, ...options });
  expect(await project.run(["--continue", "The last question"], { model })).toMatchObject({
    status: 0,
    stdout: "Done.\n",
  });
  expect(new Set(refused.map(text)).size).toBe(refused.length);
  expect(text(steps[0])).toMatch(/Question 0.*The last question/);
  expect(text(steps[0])).toContain(options.summary ? "Part of the later conversation" : "SUMMARY");
});

test("long earlier prompts with short answers do not outlast a compaction", async () => {
  const [project, roomy] = [tempProject(), await server([])];
  await project.run([prose("First", 500)], { model: roomy.model });
  await project.run(["--continue", prose("Second", 500)], { model: roomy.model });
  const { model, steps } = await server([], { window: 8000 });
  expect((await project.run(["--continue", "The last question"], { model })).status).toBe(0);
  expect(text(steps[0])).toMatch(/SUMMARY.*The last question/);
});

test("one result too large for the window is cut, and a prompt too large fails with its cause", async () => {
  const { model, steps, refused } = await server([read(0)], { window: 4500 });
  const { prompt } = await openSession(tempProject(notes(1, 240)), { model });
  expect(await prompt()).toEqual({ status: "done" });
  expect(steps[1].messages.at(-1).content).toMatch(/Note 0\.0:[^]*characters left out/);
  expect(await prompt(prose("Prompt", 500))).toMatchObject({ status: "failed", error: { code: "model.overflow" } });
  expect(new Set(refused.map(text)).size).toBe(refused.length);
});

test("the user can compact, then read, correct and undo the summary, and the thread stays whole", async () => {
  const project = await longChat();
  const { model, steps, summaries } = await server([]);
  const run = async (...args) => (await project.run(args, { model })).stdout;
  const sent = async () => (await run("--continue", "Next"), text(steps.at(-1)));
  expect(await run("compact", "keep", "ports")).toContain("SUMMARY");
  expect(text(summaries[0])).toContain("keep ports");
  expect(await run("summary")).toMatch(/Question 0[^]*SUMMARY/);
  await run("summary", "correct", "It is port 8080");
  expect(await sent()).toMatch(/SUMMARY.*It is port 8080/);
  await run("summary", "replace", "Mine");
  expect(await sent()).not.toMatch(/SUMMARY|Answer 3\.0/);
  for (let times = 0; times < 3; times++) await run("summary", "undo");
  expect(await sent()).toContain("Answer 3.0");
  expect((await project.run(["summary"])).status).toBe(2);
});
