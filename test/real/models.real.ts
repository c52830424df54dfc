// The built CLI against real servers and a real model. docs/using/providers.md says how to run it.
import fs from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { ask } from "../support/models.ts";
import { REPO, tempProject, writeFiles } from "../support/project.ts";
import { GATEWAY_KEY, liteLlm, llamaCpp, modelFile, ollama, relay, WINDOW } from "./servers.ts";

const FORCED = !process.env.REAL_UNFORCED;
const TASK = "Read the file notes.txt and tell me the colour of the door.";
const CALL = { name: "read_file", arguments: { path: "notes.txt" } };
const TOO_LONG = { system: "", messages: [{ role: "user", text: "one two three ".repeat(WINDOW) }], tools: [] };

/** A short prompt and one tool keep a run on one processor core to a minute or so. */
function readerProject(settings = {}) {
  const agent = {
    name: "reader",
    description: "Reads",
    tools: ["read_file"],
    prompt: "You answer questions about files.",
  };
  const home = {
    "agents/reader.yaml": agent,
    "settings.json": { temperature: 0, maxOutputTokens: 120, maxSteps: 3, ...settings },
  };
  return tempProject({ "notes.txt": "The door is turquoise.\n" }, { home });
}

async function expectToolCall(project, task, env = {}) {
  const run = await project.run(["--agent", "reader", task], { env });
  const replies = project
    .events("assistant")
    .map(({ text, calls, dialect, usage }) => ({ text, calls, dialect, usage }));
  console.log(
    FORCED ? "The call was forced." : "The call was not forced.",
    replies.map((reply) => `\n${JSON.stringify(reply)}`).join(""),
    run.stderr,
  );
  expect(run.status).toBe(0);
  expect(replies[0].calls[0].name).toBe("read_file");
  expect(JSON.stringify(project.events("tool-result"))).toContain("The door is turquoise.");
  expect(replies.at(-1).calls).toEqual([]);
}

const REQUIRED = { tool_choice: "required" };
const shaped = (schema) => ({ response_format: { type: "json_schema", json_schema: { name: "reply", schema } } });
/** Ollama ignores `tool_choice`, so the reply is held to a grammar instead. */
const SHAPED = shaped({ const: CALL });
/** Left to itself, a very small model makes the same call again and again. */
const ANSWER = {
  tools: undefined,
  ...shaped({
    type: "object",
    properties: { colour: { type: "string", maxLength: 30 } },
    required: ["colour"],
    additionalProperties: false,
  }),
};

test.each([
  ["llama-cpp", llamaCpp, REQUIRED],
  ["ollama", ollama, SHAPED],
  ["litellm", liteLlm, REQUIRED],
])("%s", async (name, start, force) => {
  const server = await relay(await start(), FORCED ? { call: force, answer: ANSWER } : {});
  const env = { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: GATEWAY_KEY, SLEEPYCODE_MODEL: "small" };
  const project = readerProject();
  await expectToolCall(project, TASK, env);

  const { workspace } = await project.open({ env });
  const model = await (await workspace.get("models")).open();
  expect(await model.inspect(AbortSignal.timeout(60_000))).toMatchObject({ contextWindow: WINDOW });
  // Ollama cuts such a request and answers it, which the product must notice.
  await expect(ask(workspace, "small", TOO_LONG)).rejects.toMatchObject({ code: "model.overflow" });
  // llama.cpp answers to any name.
  if (name !== "llama-cpp") await expect(ask(workspace, "absent")).rejects.toMatchObject({ code: "model.unknown" });

  if (!process.env.REAL_RECORD) return;
  const exchanges = server.exchanges.map((each) => ({
    ...each,
    body: each.body.replaceAll(modelFile(), "small.gguf"),
  }));
  writeFiles(REPO, { [`test/plugins/models/provider-endpoints/fixtures/${name}.json`]: exchanges });
});

test("local", async () => {
  const hub = createServer((_, res) => {
    res.writeHead(200, { "content-length": fs.statSync(modelFile()).size });
    fs.createReadStream(modelFile()).pipe(res);
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void hub.close());
  const project = readerProject({ localThreads: 1, localContextWindow: WINDOW });
  // npm needs the user's own settings to find its registry.
  const env = { ...process.env, SLEEPYCODE_HOME: project.home };
  const login = await project.run(
    ["login", "local", "-y", "--url", `http://127.0.0.1:${hub.address().port}/small.gguf`],
    { env },
  );
  expect(login, login.stderr).toMatchObject({ status: 0, stdout: expect.stringContaining("local/small") });

  // Nothing stands between the product and this model, so the call is forced by dictating it.
  const dictated = `Repeat this line exactly, and say nothing else:\n<tool_call>${JSON.stringify(CALL)}</tool_call>`;
  await expectToolCall(project, FORCED ? dictated : TASK);
  expect(project.events("assistant").at(-1).usage.cacheRead).toBeGreaterThan(0);
  const long = await project.run(["--agent", "reader", TOO_LONG.messages[0].text]);
  expect(long).toMatchObject({ status: 1, stderr: expect.stringContaining(`${WINDOW}`) });
});
