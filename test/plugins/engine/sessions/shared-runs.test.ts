import fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { client, endWorkers, eventually, heldReply, workersIn } from "../../../support/live-runs.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { needsSandbox } from "../../../support/programs.ts";
import { CLI, tempProject } from "../../../support/project.ts";

const count = (word = "ran") => call("run_command", { command: `echo ${word} >> count.txt` });
const texts = (events) => events.map(({ text }) => text);

/** A worker holds the run, and `first` follows it. */
async function inWorker(script, { files = {}, flags = {}, home = {} } = {}) {
  const [model, project] = [await scriptedModel(script), tempProject(files, { home })];
  endWorkers(project);
  const starter = await client(project, { model, flags });
  const thread = await starter.background.send(starter.session, { kind: "prompt", text: "Begin" });
  const join = (options = {}) => client(project, { model, thread, ...options });
  return { model, project, thread, join, first: await join() };
}

test("other clients see the words, steer, approve once with the diff, answer and stop", async () => {
  const [reply, last] = [heldReply(), heldReply()];
  const write = call("write_file", { path: "new.txt", content: "plum\n" });
  const { model, project, first, join } = await inWorker(
    [reply.step, write, count(), call("ask_user", { question: "Which?" }), last.step],
    { files: { "note.txt": "pear\n" } },
  );
  await reply.write("One ");
  await eventually(() => expect(first.words()).toBe("One "));
  const second = await join();
  await reply.write("two");
  for (const each of [first, second]) await eventually(() => expect(each.words()).toBe("One two"));
  expect(second.session.state()).toMatchObject({ running: true, elsewhere: "a background worker", resumable: false });

  const steer = { kind: "steer", text: "Use @note.txt" };
  await Promise.all([first.deliver(steer, "same"), second.deliver(steer, "same"), second.deliver(steer, "same")]);
  await reply.end();
  const { effects } = await eventually(
    () => (expect(second.session.state().approval).toBeTruthy(), second.session.state().approval),
  );
  expect(effects[0].after.toString()).toBe("plum\n");
  await first.deliver(steer, "same");
  expect(texts(first.logged("user"))).toEqual(["Begin", "Use @note.txt"]);
  expect(JSON.stringify(model.requests[1].messages)).toContain("pear");

  // Neither names the request, and the second must not approve the command that comes next.
  await eventually(() => expect(first.session.state().approval).toBeTruthy());
  const answers = await Promise.allSettled(
    [first, second].map((each) => each.deliver({ kind: "decide", approved: true })),
  );
  expect(answers.map(({ reason }) => String(reason?.code ?? "ok")).sort()).toEqual(["ok", "usage.no-approval"]);
  await eventually(() => expect(second.session.state().approval?.request.tool).toBe("run_command"));
  expect([project.read("new.txt"), project.has("count.txt")]).toEqual(["plum\n", false]);
  await second.deliver({ kind: "decide", approved: true });

  await eventually(() => expect(first.session.state().question).toBeTruthy());
  await expect(first.deliver({ kind: "answer", text: "No", callId: "old" })).rejects.toThrow("No question is waiting");
  const outcome = first.session.send({ kind: "answer", text: "The red one" });
  await last.write("Half");
  expect(model.lastToolResult()).toContain("The red one");
  await second.deliver({ kind: "cancel" });
  expect(await outcome).toMatchObject({ status: "cancelled" });
  expect(second.session.state()).toMatchObject({ running: false, resumable: true });
  expect(project.read("count.txt")).toBe("ran\n");
  const numbers = second.seen.flatMap(({ seq }) => seq ?? []);
  expect(numbers).toEqual(project.events().flatMap(({ seq }) => (seq >= numbers[0] ? seq : [])));
  expect(fs.readdirSync(`${project.home}/channels`)).toEqual([]);
});

test("two clients that answer a parked approval at once run the call once, and two prompts both arrive", async () => {
  const [model, project] = [await scriptedModel([count()]), tempProject()];
  expect((await project.run(["Begin"], { model })).status).toBe(3);
  const thread = project.events()[0].id;
  const both = [await client(project, { model, thread }), await client(project, { model, thread })];
  const answers = await Promise.allSettled(both.map(({ session }) => session.send({ kind: "decide", approved: true })));
  expect(answers.map(({ reason, value }) => String(reason?.code ?? value.status)).sort()).toEqual([
    "done",
    "usage.no-approval",
  ]);
  expect(project.read("count.txt")).toBe("ran\n");

  await Promise.all(both.map(({ session }, index) => session.send({ kind: "prompt", text: `Next ${index}` })));
  await both[0].session.send({ kind: "prompt", text: "Last" }, { id: "last" });
  await both[1].session.send({ kind: "prompt", text: "Last" }, { id: "last" });
  expect(texts(project.events("user")).sort()).toEqual(["Begin", "Last", "Next 0", "Next 1"]);
});

test("a client's pick and flags tighten the run, and its flags do not loosen it", async () => {
  const reply = heldReply();
  const write = (path) => call("write_file", { path, content: "" });
  const { project, join, first } = await inWorker([reply.step, write("a.txt"), count(), say("Done.")], {
    flags: { approvalMode: "open" },
  });
  await (await join({ flags: { approvalMode: "auto-edits" } })).deliver({ kind: "steer", text: "Carefully" });
  await (await join({ flags: { approvalMode: "open" } })).deliver({ kind: "steer", text: "Quickly" });
  await reply.write("Yes.");
  await reply.end();
  await eventually(() => expect(first.session.state().approval?.request.tool).toBe("run_command"));
  expect([project.has("a.txt"), first.session.setting("approvalMode")]).toEqual([true, "auto-edits"]);
  first.session.choose({ approvalMode: "ask" });
  await eventually(() => expect(first.logged("terms").at(-1).settings.approvalMode).toBe("ask"));
});

test("when the worker is killed, its followers drop the half reply and can continue the run", async () => {
  const reply = heldReply();
  const { project, first } = await inWorker([reply.step, say("Finished.")]);
  await reply.write("Half");
  await eventually(() => expect(first.words()).toBe("Half"));
  const outcome = first.session.send({ kind: "prompt", text: "Then this" });
  await eventually(() => expect(first.session.state().queue).toHaveLength(1));
  process.kill(workersIn(project.home)[0].pid, "SIGKILL");
  expect((await outcome).error.code).toBe("run.interrupted");
  expect([first.words(), first.session.streamed(), first.session.state().resumable]).toEqual(["", [], true]);
  expect(await first.session.send({ kind: "resume" })).toEqual({ status: "done" });
  expect(texts(first.logged("user"))).toEqual(["Begin", "Then this"]);
});

test.runIf(process.platform !== "win32")(
  "an answer to a suspended holder is refused, and does not apply when it wakes",
  async () => {
    const { project, first } = await inWorker([count()]);
    await eventually(() => expect(first.session.state().approval?.effects).toBeTruthy());
    const [{ pid }] = workersIn(project.home);
    process.kill(pid, "SIGSTOP");
    await expect(first.deliver({ kind: "decide", approved: true })).rejects.toThrow("Nothing was sent to it");
    process.kill(pid, "SIGCONT");
    expect(await first.session.send({ kind: "decide", approved: false })).toMatchObject({ status: "done" });
    expect(project.has("count.txt")).toBe(false);
  },
);

test("the socket is for its owner, and takes nothing without its key", async () => {
  const { project, thread, first } = await inWorker([count()]);
  await eventually(() => expect(first.session.state().approval?.effects).toBeTruthy());
  const path = join(project.home, "channels", `${thread}.key`);
  const { socket } = JSON.parse(fs.readFileSync(path, "utf8"));
  if (process.platform !== "win32") expect([path, socket].map((each) => fs.statSync(each).mode & 0o77)).toEqual([0, 0]);
  const decide = JSON.stringify({ type: "intent", id: "a", intent: { kind: "decide", approved: true }, flags: {} });
  for (const greeting of ['"guess"\n', "", "x".repeat(5000)]) {
    const stranger = connect(socket).on("error", () => {});
    const got = [];
    stranger.on("data", (bytes) => got.push(bytes)).write(`${greeting}${decide}\n`);
    await new Promise((resolve) => stranger.on("close", resolve));
    expect(got).toEqual([]);
  }
  expect(project.events("approval")).toEqual([]);
});

test.each([
  ["outside the sandbox", false, "", "started by a command of the agent"],
  ["with a cleared environment", false, "env -u SLEEPYCODE_AGENT_HOME", "started by a command of the agent"],
  ["in the sandbox", true, "", "started by a command of the agent"],
])("the agent's own command cannot approve, steer or loosen a run: %s", async (_, sandbox, prefix, refusal) => {
  if (sandbox) needsSandbox();
  const { model, project, thread, first } = await inWorker([count()]);
  await eventually(() => expect(first.session.state().approval?.effects).toBeTruthy());
  model.add(count("parked"));
  await project.run(["Park"], { model });
  const parked = project.events()[0].id;
  const run = (words) => `${prefix} "${process.execPath}" "${CLI}" ${words}`;
  const attempts = [
    `approve --thread ${thread}`,
    `--thread ${thread} "Go on"`,
    `approve --thread ${parked}`,
    `-y --thread ${parked}`,
  ];
  const script = [...attempts.map(run), "ls $SLEEPYCODE_HOME/channels | grep -c key$"].join("\n");
  project.write({ "try.sh": script });
  model.add(call("run_command", { command: "sh try.sh" }));
  await project.run(["-y", "--set", `sandbox=${sandbox}`, "Try"], { model });
  const output = model.lastToolResult();
  expect(output.split(refusal)).toHaveLength(attempts.length + 1);
  expect(/^0$/m.test(output)).toBe(sandbox);
  expect([project.has("count.txt"), first.session.state().queue]).toEqual([false, []]);
});
