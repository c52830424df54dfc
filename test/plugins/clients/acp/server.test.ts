import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { choose, connectClient } from "../../../support/acp.ts";
import { call, chunk, DRAFTED, say, scriptedModel } from "../../../support/model-server.ts";
import { refuse, streamOf } from "../../../support/models.ts";
import { toolPlugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";
import { reference } from "../../extensions/mcp/support.ts";
import { sleepyDouble } from "../../models/provider-sleepyai/double.ts";

const PERMISSION = "session/request_permission";
const edit = call("edit_file", { path: "a.txt", old_string: "one", new_string: "two" });
const eventually = (probe) => expect.poll(probe, { timeout: 30_000 });
const never = () => new Promise(() => {});
const stream = (res, ...deltas) =>
  res.writeHead(200, { "content-type": "text/event-stream" }).write(deltas.map((delta) => chunk(delta)).join(""));

async function open(script, { files = { "a.txt": "one\n" }, home, ...options } = {}) {
  const [project, model] = [tempProject(files, { home }), await scriptedModel(script)];
  const client = await connectClient(project, { model, ...options });
  return { project, model, client, session: await client.start() };
}

test("streams reasoning, text, a plan and an edit with its diff, which the client allows", async () => {
  const { project, client, session } = await open([
    call("update_plan", { steps: [{ text: "Edit it", status: "active" }] }),
    edit,
    ({ res }) => {
      stream(res, { reasoning_content: "It went well." }, { content: "All " }, { content: "done." });
      res.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
    },
  ]);
  expect(await session.prompt("Change it")).toEqual({ stopReason: "end_turn" });
  const diff = { type: "diff", path: project.path("a.txt"), oldText: "one\n", newText: "two\n" };
  expect(client.permissions).toMatchObject([{ toolCall: { kind: "edit", locations: [{ path: diff.path }] } }]);
  expect(client.permissions[0].toolCall.content).toContainEqual(diff);
  expect(client.of("tool_call_update").at(-1)).toMatchObject({ status: "completed", content: [diff] });
  expect(client.of("plan")).toMatchObject([{ entries: [{ content: "Edit it", status: "in_progress" }] }]);
  expect([client.text("agent_thought_chunk"), client.text()]).toEqual(["It went well.", "All done."]);
  expect(client.of("user_message_chunk")).toEqual([]);
  expect(project.read("a.txt")).toBe("two\n");
  expect(await client.leave()).toBe(0);
});

test("a command shows its segments, and any answer but a yes refuses it", async () => {
  const touch = call("run_command", { command: "ls && touch marker" });
  const answers = [() => choose("reject"), () => choose("unheard-of"), () => Promise.reject(new Error("No dialog"))];
  const { project, model, client, session } = await open([touch, touch, touch], {
    args: ["--set", "trustedCommands=ls"],
    handlers: { [PERMISSION]: () => answers.shift()() },
  });
  await session.prompt("Go");
  expect(client.permissions[0].toolCall.content[0].content.text).toMatch(/allowed +ls\nneeds approval +touch marker/);
  expect(client.permissions[0].toolCall.content[0].content.text).not.toMatch(/\bR[0-5]\b/);
  expect(model.toolResults()).toEqual(Array(3).fill(expect.stringMatching(/rejected/i)));
  expect(project.has("marker")).toBe(false);
});

test("cancel ends a stream or a waiting request, and the next prompt runs", async () => {
  const { project, client, session } = await open(
    [({ res }) => void stream(res, { content: "Half" }), edit, say("Back.")],
    {
      handlers: { [PERMISSION]: never },
    },
  );
  for (const reached of [() => client.text(), () => client.permissions.length]) {
    const turn = session.prompt("Go");
    await eventually(reached).toBeTruthy();
    await session.cancel();
    expect(await turn).toEqual({ stopReason: "cancelled" });
  }
  expect(await session.prompt("Again")).toEqual({ stopReason: "end_turn" });
  expect(client.text()).toContain("Back.");
  expect(project.read("a.txt")).toBe("one\n");
});

test("lists and loads a terminal's thread, and answers the approval that it left waiting", async () => {
  const project = tempProject({ "a.txt": "one\n" });
  const model = await scriptedModel([{ ...edit, text: "I will edit." }, say("Edited.")]);
  expect((await project.run(["From the terminal"], { model })).status).toBe(3);
  const client = await connectClient(project, { model });
  const { sessions } = await client.agent.request("session/list", { cwd: project.root });
  expect(sessions).toMatchObject([{ title: "From the terminal" }]);
  const session = await client.load(sessions[0].sessionId);
  expect(client.text("user_message_chunk")).toBe("From the terminal");
  await eventually(client.text).toMatch(/I will edit[^]*This needs your approval/);
  await session.prompt("/approve");
  expect(project.read("a.txt")).toBe("two\n");
  await session.request("session/delete");
  expect(project.logs()).toEqual([]);
});

test("a terminal queues a message, and answers the request that the client left behind", async () => {
  const { project, model, client, session } = await open([edit, say("Edited.")], { handlers: { [PERMISSION]: never } });
  session.prompt("Go").catch(() => {});
  await eventually(() => client.permissions.length).toBe(1);
  const queued = project.start(["--continue", "Me too"], { model });
  await eventually(() => queued.output.stderr).toContain("running in an ACP client. Your message is queued there.");
  expect(await client.leave()).toBe(0);
  expect(await queued.done).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("still in the thread's queue"),
  });
  expect(await project.run(["approve"], { model })).toMatchObject({ status: 0, stdout: "Edited.\nDone.\n" });
  expect(project.read("a.txt")).toBe("two\n");
});

test("a line that starts with a route is a prompt", async () => {
  const { project, session } = await open([]);
  await session.prompt("/health returns 500");
  expect(project.events("user")[0].text).toBe("/health returns 500");
});

test("the client sees plan mode begin and end, and is told how to answer the plan", async () => {
  const { project, client, session } = await open([say("Plan one.")]);
  await session.prompt("/plan Add x");
  expect(JSON.stringify(client.of("agent_message_chunk"))).toMatch(/plan approve.*plan revise.*plan edit/);
  await session.prompt("/plan approve");
  expect(client.of("current_mode_update").map(({ currentModeId }) => currentModeId)).toEqual(["plan", "build"]);
  expect(project.events("run-start").map(({ agent }) => agent)).toEqual(["plan", "build"]);
});

test("a client with no forms can accept a drafted commit message", async () => {
  const project = tempProject({ "a.txt": "one\n" }, { git: true });
  const model = await scriptedModel([call("write_file", { path: "b.txt", content: "new\n" })]);
  const handlers = { [PERMISSION]: ({ options }) => choose(options[0].optionId) };
  const session = await (await connectClient(project, { model, handlers })).start();
  await session.prompt("Go");
  await session.prompt("/commit");
  expect(project.git("log", "-1", "--format=%s").trim()).toBe(DRAFTED);
});

test("modes are agents, the approval mode is an option, and slash commands run", async () => {
  const { project, model, client, session } = await open([edit, say("Could not."), edit], {
    home: { "commands/greet.md": "Greet $ARGUMENTS warmly." },
  });
  expect(session.modes).toMatchObject({ currentModeId: "build" });
  expect(session.modes.availableModes.map(({ id }) => id)).toContain("plan");
  await session.request("session/set_mode", { modeId: "plan" });
  await session.request("session/set_config_option", { configId: "approvalMode", value: "auto-edits" });
  await session.prompt("Go");
  expect(project.read("a.txt")).toBe("one\n");
  await session.prompt("/agent build");
  expect(client.of("current_mode_update").at(-1).currentModeId).toBe("build");
  await session.prompt("/greet Ada");
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain("Greet Ada warmly.");
  expect([project.read("a.txt"), client.permissions]).toEqual(["two\n", []]);
  const names = client.of("available_commands_update")[0].availableCommands.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["greet", "undo", "threads"]));
  expect(names).not.toContain("exit");
  expect(client.of("usage_update").at(-1)).toMatchObject({ size: 128_000 });
});

test("reads and edits the client's unsaved buffer, and keeps the file's line endings", async () => {
  let buffer = "one\nunsaved\n";
  const { project, model, session } = await open([call("read_file", { path: "a.txt" }), edit], {
    files: { "a.txt": "one\r\n" },
    capabilities: { fs: { readTextFile: true, writeTextFile: true } },
    handlers: {
      "fs/read_text_file": () => ({ content: buffer }),
      "fs/write_text_file": ({ content }) => ((buffer = content), {}),
    },
  });
  await session.prompt("Go");
  expect(model.toolResults()[0]).toContain("unsaved");
  expect([buffer, project.read("a.txt")]).toEqual(["two\r\nunsaved\r\n", "two\r\nunsaved\r\n"]);
});

test("undo takes a command's change off the disk, and leaves the unsaved buffer that never had it", async () => {
  let buffer = "one\nunsaved\n";
  const { project, session } = await open([call("run_command", { command: "echo two > a.txt" }), say("Changed.")], {
    capabilities: { fs: { readTextFile: true, writeTextFile: true } },
    handlers: {
      "fs/read_text_file": () => ({ content: buffer }),
      "fs/write_text_file": ({ content }) => ((buffer = content), {}),
    },
  });
  await session.prompt("Go");
  expect(project.read("a.txt")).toBe("two\n");
  await session.prompt("/undo");
  expect([buffer, project.read("a.txt")]).toEqual(["one\nunsaved\n", "one\n"]);
});

test("attaches linked and embedded files, and takes the next prompt as the answer to a question", async () => {
  const { project, model, client, session } = await open(
    [call("ask_user", { question: "Which one?" }), say("Thanks.")],
    {
      files: { "a b.txt": "first\nsecond\nthird\n" },
    },
  );
  await session.prompt(
    "Compare",
    { type: "resource_link", name: "a b.txt", uri: `${pathToFileURL(project.path("a b.txt")).href}#L2:2` },
    { type: "resource", resource: { uri: "untitled:1", text: "scratch words" } },
  );
  const sent = JSON.stringify(model.requests[0].messages.slice(1));
  expect(sent).toContain("second");
  expect(sent).toContain("scratch words");
  expect(sent).not.toContain("third");
  expect(client.text()).toContain("Which one?");
  await session.prompt("The left", { type: "resource", resource: { uri: "untitled:2", text: "more words" } });
  expect(model.lastToolResult()).toMatch(/The left[^]*more words/);
  expect(client.text()).toContain("Thanks.");
});

test("the client's MCP servers serve its session and no other", async () => {
  const steps = [call("load_tools", { group: "mcp__editor" }), call("mcp__editor__get-env"), say("Seen.")];
  const { model, client, session: other } = await open(steps);
  const env = [{ name: "GREETING", value: "hello ${as typed}" }];
  const session = await client.start([
    { name: "editor", command: process.execPath, args: [reference("everything")], env },
  ]);
  await session.prompt("Go");
  expect(model.lastToolResult()).toContain("hello ${as typed}");
  expect(client.permissions.at(-1).toolCall.title).toContain("get-env");
  await other.prompt("Go");
  expect(JSON.stringify(model.requests[0])).toContain("mcp__editor");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("mcp__editor");
  expect(await client.leave()).toBe(0);
});

test("standard output contains only the protocol, whatever a plugin prints", async () => {
  const noisy = `{ execute: async () => (console.log("noise"), process.stdout.write("more\\n"), { text: "ok" }) }`;
  const { client, session } = await open([call("noisy")], { home: toolPlugin("noisy", noisy), args: ["-y"] });
  await session.prompt("Go");
  await client.leave();
  expect(client.stderr()).toContain("noise\nmore");
  for (const line of client.stdout().trimEnd().split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");
});

test("errors name their cause, and a step limit is a stop reason", async () => {
  const { project, client, session } = await open(() => call("list_directory", { path: "." }), {
    args: ["--max-steps", "1"],
  });
  expect(await session.prompt("Go")).toEqual({ stopReason: "max_turn_requests" });
  await expect(client.load("nowhere")).rejects.toMatchObject({
    code: -32002,
    message: expect.stringContaining("nowhere"),
  });
  await expect(session.request("session/set_mode", { modeId: "pln" })).rejects.toThrow(/plan/);
  await expect(client.agent.request("session/new", { cwd: "here", mcpServers: [] })).rejects.toThrow(/absolute path/);
  fs.rmSync(project.logs()[0]);
  await expect(session.prompt("Again")).rejects.toThrow(/has been deleted/);

  const unconnected = await connectClient(project, { capabilities: { auth: { terminal: true } } });
  expect(unconnected.hello.authMethods).toMatchObject([{ args: ["login"] }]);
  await expect((await unconnected.start()).prompt("Go")).rejects.toMatchObject({ code: -32000 });
});

test("a client that opens links signs in through authenticate, and its open session then works", async () => {
  const { env } = await sleepyDouble();
  const actions = ["decline", "accept"];
  async function openPage({ url }) {
    const action = actions.shift();
    if (action === "accept") void fetch(url);
    return { action };
  }
  const capabilities = { elicitation: { url: {} } };
  const client = await connectClient(tempProject(), {
    env,
    capabilities,
    handlers: { "elicitation/create": openPage },
  });
  const signIn = (methodId) => client.agent.request("authenticate", { methodId });
  expect(client.hello.authMethods).toContainEqual(expect.objectContaining({ id: "sleepyai", name: "SleepyAI" }));
  const session = await client.start();
  await expect(session.prompt("Go")).rejects.toMatchObject({ code: -32000 });
  await expect(signIn("anthropic")).rejects.toMatchObject({ code: -32602 });
  await expect(signIn("sleepyai")).rejects.toThrow(/did not open/);
  await signIn("sleepyai");
  expect(await session.prompt("Go")).toEqual({ stopReason: "end_turn" });
  expect(client.text()).toContain("Done.");
});

test("a refusal and the output limit are stop reasons, and a refused key asks for a sign-in", async () => {
  const cut = streamOf([{ content: "More" }], "length");
  const { session } = await open([
    streamOf([{}], "content_filter"),
    cut,
    cut,
    cut,
    refuse(401, { message: "Bad key" }),
  ]);
  expect(await session.prompt("One")).toEqual({ stopReason: "refusal" });
  expect(await session.prompt("Two")).toEqual({ stopReason: "max_tokens" });
  await expect(session.prompt("Three")).rejects.toMatchObject({ code: -32000 });
});

test("the cost counts subagents", async () => {
  const home = { "settings.json": { contextWindow: 100_000, prices: { scripted: { input: 1, output: 1 } } } };
  const { project, client, session } = await open(
    [call("spawn_subagents", { tasks: [{ agent: "explorer", prompt: "Look" }] })],
    { home },
  );
  await session.prompt("Go");
  const { total, subagents } = JSON.parse((await project.run(["cost", "--json"])).stdout);
  expect(subagents.cost).toBeGreaterThan(0);
  expect(client.of("usage_update").at(-1).cost).toEqual({ amount: total.cost, currency: "USD" });
});
