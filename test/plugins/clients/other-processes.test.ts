// The terminal, ACP and the library, on runs that another process has.
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { choose, connectClient } from "../../support/acp.ts";
import { call, say, scriptedModel } from "../../support/model-server.ts";
import { REPO, tempProject } from "../../support/project.ts";
import { hasTerminal, openTerminal } from "../../support/terminal.ts";
import { held, IDLE, openRepl, userTexts } from "./cli/repl.ts";

const ASKING = "Allow? [y] yes";
const write = (path) => call("write_file", { path, content: "new\n" });
const soon = (read) => expect.poll(read, { timeout: 30_000 });

/** No worker outlives the test, also if that fails. */
async function setUp(files = {}) {
  const project = tempProject(files);
  const { host } = await project.open();
  const list = await host.get("run-list");
  onTestFinished(async () => {
    for (const { id, where } of await list.list()) if (where) await project.run(["stop", id]);
  });
  const detach = async (args, options) => {
    const { status, stdout, stderr } = await project.run(["--detach", ...args], options);
    expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: expect.stringMatching(/^\w+-\w+\n$/) });
    return stdout.trim();
  };
  const statuses = async () => (await list.list()).map(({ status }) => status);
  return { project, list, detach, statuses };
}

test("a detached run is listed, steered, approved, joined and stopped from any folder", async () => {
  const { project, detach, statuses } = await setUp();
  const first = held(write("a.txt"));
  const model = await scriptedModel([first.step, say("Wrote it."), say("Second answer.")]);
  const afar = (...args) => project.run(["--dir", project.userFolder, ...args]);
  const id = await detach(["Write", "-"], { model, input: "piped" });
  expect(JSON.parse((await afar("runs", "--json")).stdout)).toMatchObject({
    items: [{ id, status: "running", name: "Write piped", folder: project.root, step: "Thinking" }],
    problems: [],
  });
  expect(await afar("stop")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Nothing is running in this folder"),
  });
  expect((await afar("runs", "dismiss", id)).stderr).toContain("has not ended");
  expect((await afar("steer", "--thread", id, "Be brief")).status).toBe(0);

  const leaving = project.start(["attach", "--json"]);
  await soon(() => leaving.output.stdout).toContain('"run-start"');
  const watching = project.start(["--dir", project.userFolder, "attach", id]);
  const queued = project.start(["--thread", id, "One more"]);
  await soon(() => queued.output.stderr).toContain("queued there");
  leaving.child.kill("SIGINT");
  if (process.platform !== "win32")
    expect(await leaving.done).toMatchObject({ status: 130, stderr: expect.stringContaining("goes on") });
  first.release();
  await soon(() => watching.output.stderr).toContain("waiting for approval");
  expect((await afar("runs")).stdout).toMatch(new RegExp(`${id} +waiting .* Needs approval: .*a\\.txt`));
  expect(await project.run(["approve"])).toMatchObject({ status: 0, stdout: expect.stringContaining("Approved") });
  expect(await queued.done).toMatchObject({ status: 0, stdout: "Second answer.\n" });
  expect(await watching.done).toMatchObject({ status: 0, stdout: "Wrote it.\nSecond answer.\n" });
  expect(userTexts(project)).toEqual(["Write\n\npiped", "Be brief", "One more"]);
  expect(await statuses()).toEqual([]);
  expect(await afar("steer", "--thread", id, "Late")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("-- Late"),
  });

  // A parked run continues in a worker, and a sentence that starts like a command stops nothing.
  model.add(write("b.txt"), () => new Promise(() => {}));
  expect((await project.run(["--thread", id, "Write b"], { model })).status).toBe(3);
  expect(await detach(["approve"], { model })).toBe(id);
  await soon(() => model.requests.length).toBe(5);
  for (const prompt of ["stop the server from crashing", "runs slowly on Windows", "run tests"])
    expect((await project.run(prompt.split(" "), { model })).stdout).toBe("Done.\n");
  expect((await project.run(["stop", "it"])).stderr).toContain("sleepycode -- stop it");
  expect(await statuses()).toEqual(["running"]);
  expect(await project.run(["stop"])).toMatchObject({ status: 0, stdout: `Stopped ${id}.\n` });
  expect(await statuses()).toEqual([]);
  expect((await afar("runs", "dismiss", id)).status).toBe(0);
  expect(await project.run(["--detach", "Hello"])).toMatchObject({ status: 2, stdout: "" });
});

test("the list says when a worker has been killed", async () => {
  const { project, list, detach } = await setUp();
  const model = await scriptedModel([() => new Promise(() => {})]);
  let seen = [];
  onTestFinished(list.watch(async () => (seen = await list.list())));
  const id = await detach(["Think"], { model });
  await soon(() => seen).toMatchObject([{ id, status: "running" }]);
  const { host } = await project.open();
  const [locks, channels] = [await host.get("locks"), await host.get("channels")];
  await soon(() => channels.names()).toEqual([id]);
  process.kill(locks.holder(project.logs()[0].replace(/jsonl$/, "lock")).pid, "SIGKILL");
  await soon(() => seen).toMatchObject([{ id, status: "unfinished" }]);
  expect((await project.run(["attach"])).status).toBe(130);
  await soon(() => seen).toEqual([]);
  if (process.platform === "win32") return;
  model.add(() => new Promise(() => {}));
  await detach(["--thread", id, "Again"], { model });
  await soon(() => seen).toMatchObject([{ id, status: "running" }]);
  process.kill(locks.holder(project.logs()[0].replace(/jsonl$/, "lock")).pid, "SIGTERM");
  await soon(() => seen).toMatchObject([{ status: "unfinished", step: expect.stringContaining("shut down") }]);
});

test.runIf(hasTerminal)("the chat hands its run to a worker, and another chat joins it", async () => {
  const { project, statuses } = await setUp();
  const never = () => new Promise(() => {});
  const last = held(say("All done."));
  const { model, terminal } = await openRepl(project, [never, write("a.txt"), write("b.txt"), last.step]);
  terminal.enter("Write both");
  await soon(() => model.requests.length).toBe(1);
  terminal.press("C-d");
  await terminal.sees("Continue the run in the background?");
  terminal.enter("y");
  await terminal.sees("The run goes on");
  await terminal.exits(0);

  const joined = openTerminal(project, ["--dir", project.userFolder, "attach"]);
  await joined.sees(/moved to the background[^]*a\.txt[^]*Allow\?/);
  await project.run(["approve"]);
  await joined.sees(/Another client approved[^]*b\.txt[^]*Allow\?/);
  joined.enter("y");
  await joined.sees("Ctrl-D leaves it running");
  joined.enter("/attach other");
  await joined.sees("sleepycode attach other");
  await project.run(["steer", "From a script"]);
  await joined.sees("steering: From a script");
  joined.press("C-c");
  await joined.sees("The run goes on.");
  last.release();
  await joined.sees(/All done\.[^]*› From a script[^]*Done\./);
  await soon(statuses).toEqual([]);
  expect(joined.text()).not.toContain(ASKING);
  expect([project.has("a.txt"), project.has("b.txt")]).toEqual([true, true]);

  model.add(never, call("ask_user", { question: "Which colour?", options: ["red"] }), never);
  const again = openTerminal(project, [], { model });
  await again.sees(IDLE);
  again.enter("Think");
  await soon(() => model.requests.length).toBe(6);
  again.enter("/detach");
  await again.sees("You can close this window");
  await joined.sees(/› Think[^]*Which colour/);
  joined.press("Escape");
  await joined.sees("Your next message answers");
  joined.enter("Green");
  await soon(() => model.requests.length).toBe(8);
  expect(model.lastToolResult()).toContain("Green");
  await again.sees("Ctrl-D leaves it running");
  again.press("Escape");
  await joined.sees("Stopped.");
});

test.runIf(hasTerminal)("closing the terminal keeps a waiting approval, and finishes a move", async () => {
  const { project, statuses } = await setUp();
  const command = call("run_command", { command: "touch started; sleep 600" });
  const { model, terminal } = await openRepl(project, [command, say("Went on.")]);
  terminal.enter("Work");
  await terminal.sees(ASKING);
  terminal.close();
  await soon(() => project.events("run-end")).toMatchObject([{ error: { code: "paused.approval" } }]);
  expect(await statuses()).toEqual(["waiting"]);

  const again = openTerminal(project, ["attach"], { model });
  await again.sees(ASKING);
  again.enter("y");
  await soon(() => project.has("started")).toBe(true);
  again.enter("/detach");
  await again.sees("Moving to the background");
  again.close();
  await soon(() => project.events("run-end").at(-2)?.error?.code).toBe("paused.background");
  await soon(statuses).toEqual(["review"]);
});

test.runIf(hasTerminal)("a run moves at a question, which a command then answers", async () => {
  const { project } = await setUp();
  const ask = call("ask_user", { question: "Which colour?", options: ["red"] });
  const { model, terminal } = await openRepl(project, [ask, ask, say("Painted.")], { args: ["-y"] });
  terminal.enter("Paint");
  await terminal.sees("Something else");
  terminal.enter("/detach");
  await terminal.sees(/You can close this window[^]*Something else/);
  terminal.press("Down", "Enter");
  await terminal.sees("Your answer:");
  terminal.type("half typed");
  expect((await project.run(["approve"])).stderr).toMatch(/waiting for an answer[^]*sleepycode steer ANSWER --thread/);
  expect((await project.run(["--continue", "--detach", "Later"])).stderr).toMatch(
    /looser than yours[^]*waiting for an answer: Which colour/,
  );
  expect((await project.run(["steer", "Green"])).stdout).toContain("as the answer");
  await terminal.sees(/Another client answered the question: .*Green[^]*Painted\.[^]*─\nhalf typed/);
  expect(JSON.stringify(model.requests[2])).toContain("Green");
});

test("an ACP client and the library answer, add to and stop a worker's run", async () => {
  const { project, detach, statuses } = await setUp();
  const never = () => new Promise(() => {});
  const gate = held(say("First answer."));
  const model = await scriptedModel([
    write("a.txt"),
    gate.step,
    say("Editor's answer."),
    write("b.txt"),
    say("Program's answer."),
    never,
  ]);
  const id = await detach(["Write a"], { model });
  const answers = [choose("allow"), { outcome: { outcome: "cancelled" } }];
  const client = await connectClient(project, { handlers: { "session/request_permission": () => answers.shift() } });
  const session = await client.load(id);
  await soon(() => project.has("a.txt")).toBe(true);
  const prompting = session.prompt("From the editor");
  await soon(() => project.events("queued").length).toBe(1);

  const { runPrompt } = createRequire(import.meta.url)(join(REPO, "dist/library.cjs"));
  const [options, asked] = [{ dir: project.root, env: project.env(), thread: id }, []];
  const approve = async ({ title }) => (
    asked.push(title),
    await soon(() => answers.length).toBe(0),
    { approved: true }
  );
  const running = runPrompt("From a program", { ...options, approve });
  await soon(() => project.events("queued").length).toBe(2);
  const withdrawn = new AbortController();
  const withdrawing = runPrompt("Never mind", { ...options, signal: withdrawn.signal });
  await soon(() => project.events("queued").length).toBe(3);
  withdrawn.abort();
  expect((await withdrawing).status).toBe("cancelled");
  gate.release();
  expect(await running).toMatchObject({ status: "done", text: "Program's answer." });
  expect(asked).toEqual([expect.stringContaining("b.txt")]);
  expect(await prompting).toEqual({ stopReason: "end_turn" });
  expect(client.of("user_message_chunk").map(({ content }) => content.text)).toEqual(["Write a", "From a program"]);
  expect(client.text()).toBe("First answer.Editor's answer.Program's answer.");
  await soon(statuses).toEqual([]);

  await detach(["--thread", id, "Think"], { model });
  await soon(() => model.requests.length).toBe(6);
  await session.request("session/close");
  expect(await statuses()).toEqual(["running"]);
  await (await client.load(id)).cancel();
  await soon(() => project.events("run-end").at(-1).status).toBe("cancelled");
  expect(client.stderr()).toBe("");
});
