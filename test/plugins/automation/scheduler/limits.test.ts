// A task's run stays the task's, whichever client continues it.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { client, endWorkers, eventually, heldReply, processesOf } from "../../../support/live-runs.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { needsSandbox } from "../../../support/programs.ts";
import { outsideFolder } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { withTasks } from "./support.ts";

const run = (command) => call("run_command", { command });
const costing = (cost, step) => ({ ...step, usage: { prompt_tokens: 1, completion_tokens: 1, cost } });
const APPROVE = { kind: "decide", approved: true };

/** The run's thread as a chat opens it, in the user's folder or in `folder`. */
async function chatOn({ project, env }, { thread }, model, folder?) {
  const { host, workspace } = await project.open({ model, env });
  const place = folder ? await host.openWorkspace(folder) : workspace;
  return (await place.get("sessions")).open(thread, { attended: true });
}

describe.runIf(process.platform !== "win32")("approved from a chat, it is sandboxed, checked and recorded", () => {
  test.each([
    ["in the user's folder", { worktree: false }],
    ["in its own checkout", {}],
    ["with its checkout open as the folder", {}, "checkout"],
    ["from a log of 0.1.0", { worktree: false }, "old"],
  ])("%s", async (_, task, how?) => {
    needsSandbox();
    const outside = outsideFolder();
    const setup = await withTasks({ a: { sandbox: true, check: "test ! -e a.txt", ...task } }, { "a.txt": "a" });
    const { project, json } = setup;
    const model = await scriptedModel([run("rm a.txt"), run(`touch ${outside}/x`), say("Removed.")]);
    const waiting = await json(["run", "a"], model);
    expect(waiting.status).toBe("waiting");
    if (how === "old") {
      const lines = project.events().map(({ terms: _terms, owner: _owner, ...event }) => `${JSON.stringify(event)}\n`);
      fs.writeFileSync(project.logs().at(-1), lines.join(""));
    }
    const chat = await chatOn(setup, waiting, model, how === "checkout" && project.events("thread")[0].workspace);
    const seen = [];
    chat.onEvent(({ type, text }) => seen.push(`${type} ${chat.state().running} ${text}`));
    expect(await chat.send({ ...APPROVE, callId: waiting.approval.callId })).toMatchObject({ status: "done" });
    expect(await json(["show", waiting.id])).toMatchObject({ status: "done", check: { passed: true } });
    expect([fs.readdirSync(outside), model.requests.length]).toEqual([[], 3]);
    expect(seen).toEqual(
      expect.arrayContaining([
        "text-delta true Remo",
        "assistant true Removed.",
        expect.stringMatching(/check .* passed/),
      ]),
    );
    expect(chat.state()).toMatchObject({ running: false, approval: undefined });
  });
});

test("a chat can stop the run that it handed over, and a message there continues the task", async () => {
  const setup = await withTasks({ a: { check: "test -e x" } });
  const model = await scriptedModel([run("touch x"), () => new Promise(() => {})]);
  const waiting = await setup.json(["run", "a"], model);
  const chat = await chatOn(setup, waiting, model);
  await expect(chat.send({ ...APPROVE, callId: "an earlier one" })).rejects.toThrow("no longer waiting");
  const running = chat.send(APPROVE);
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(2);
  await expect(chat.send(APPROVE)).rejects.toThrow("No approval is waiting");
  await chat.send({ kind: "cancel" });
  expect([(await running).status, (await setup.history())[0].status]).toEqual(["cancelled", "interrupted"]);
  await chat.send({ kind: "prompt", text: "Finish it" });
  expect((await setup.history())[0]).toMatchObject({ status: "done", check: { passed: true }, files: [{ path: "x" }] });
});

test.runIf(process.platform === "linux")(
  "a task's run moves to a worker with its limits, takes a message there, and is stopped during its check",
  async () => {
    const setup = await withTasks({ a: { maxSteps: 5, check: "touch checking; sleep 600" } });
    endWorkers(setup.project);
    const reply = heldReply();
    const model = await scriptedModel([run("touch x"), () => new Promise(() => {}), reply.step]);
    const waiting = await setup.json(["run", "a"], model);
    const chat = await client(setup.project, { model, env: setup.env, thread: waiting.thread });
    await chat.deliver(APPROVE);
    await eventually(() => expect(model.requests).toHaveLength(2));
    expect(await chat.background.move(chat.session)).toBe(true);
    await reply.write("Yes.");
    await chat.deliver({ kind: "steer", text: "Use tabs" });
    await reply.end();
    await eventually(() => expect(fs.existsSync(`${chat.session.thread.header.workspace}/checking`)).toBe(true));
    expect(JSON.stringify(model.requests[3].messages)).toContain("Use tabs");
    expect(chat.logged("run-start").map(({ countsFrom }) => countsFrom)).toEqual([
      undefined,
      ...Array(2).fill(chat.logged("run-start")[0].seq),
    ]);
    await expect(chat.deliver({ kind: "steer", text: "Too late" })).rejects.toThrow("such as a task's check");
    await chat.deliver({ kind: "cancel" });
    await eventually(async () =>
      expect((await setup.history())[0]).toMatchObject({ status: "interrupted", used: { steps: 3 } }),
    );
    await eventually(() => expect(processesOf(setup.project.home)).toEqual([]));
  },
);

test("a task that a closing process has started is finished and checked by a worker", async () => {
  const setup = await withTasks({ a: { approval: "auto-edits", check: "test -e x" } });
  endWorkers(setup.project);
  const model = await scriptedModel([() => new Promise(() => {}), call("write_file", { path: "x", content: "" })]);
  const { host, workspace } = await setup.project.open({ model, env: setup.env });
  const tasks = await workspace.get("tasks");
  void tasks.run("a");
  await eventually(() => expect(model.requests).toHaveLength(1));
  await tasks.moveRuns({ waitMs: 0 });
  await host.dispose();
  await eventually(async () =>
    expect(await setup.history()).toMatchObject([{ status: "done", check: { passed: true } }]),
  );
});

test.runIf(hasTerminal)("a terminal shows the task's own mode on its thread, and asks for its approval", async () => {
  const { project, json, env, history } = await withTasks({ a: { approval: "auto-edits" } });
  const model = await scriptedModel([run("touch x")]);
  const { thread } = await json(["run", "a"], model);
  const terminal = openTerminal(project, ["--thread", thread], { model, env });
  await terminal.sees("[y] yes");
  await terminal.sees("approval: auto-edits");
  terminal.enter("y");
  await expect.poll(async () => (await history())[0].status, { timeout: 30_000 }).toBe("done");
});

test("the request of a discarded run cannot be approved, nor its copy in a fork", async () => {
  const { project, json, tasks, env } = await withTasks({ a: { worktree: false } });
  const model = await scriptedModel([run("touch x")]);
  const { thread } = await json(["run", "a"], model);
  await project.run(["threads", "fork", thread]);
  const [fork] = project.events("thread");
  expect(fork.id).not.toBe(thread);
  await tasks(["discard", "a", "-y"]);
  for (const id of [thread, fork.id])
    expect((await project.run(["approve", "--thread", id], { model, env })).stderr).toContain("has been closed");
  expect(project.has("x")).toBe(false);
});

test("approve --json prints the task's record", async () => {
  const { project, json, env } = await withTasks({ a: {} });
  const model = await scriptedModel([run("touch x")]);
  const { thread, id } = await json(["run", "a"], model);
  const { stdout } = await project.run(["approve", "--thread", thread, "--json"], { model, env });
  expect(JSON.parse(stdout)).toMatchObject({ id, status: "done" });
});

test("a task file that is tightened binds its waiting run, and one that is loosened does not", async () => {
  const task = { cron: "0 3 * * *", prompt: "Work." };
  for (const [then, now] of [
    [{ trustedCommands: ["touch"] }, {}],
    [{}, { approval: "open" }],
  ]) {
    const { project, json } = await withTasks({ a: then });
    const model = await scriptedModel([run("mkdir d"), run("touch x")]);
    await json(["run", "a"], model);
    project.write({ ".sleepycode/tasks/a.yaml": { ...task, ...now } });
    await project.run(["trust", "-y"]);
    expect((await json(["approve", "a"], model)).approval.title).toBe("Run touch x");
  }
});

test("a task file that waits for trust tightens its run, and gives it no new check", async () => {
  const edit = (project, task) =>
    project.write({ ".sleepycode/tasks/a.yaml": { cron: "0 3 * * *", prompt: "Work.", ...task } });
  const { project, json, tasks, history } = await withTasks({ a: { trustedCommands: ["touch"] } });
  const model = await scriptedModel([run("mkdir d"), run("touch x")]);
  await json(["run", "a"], model);
  edit(project, { trustedCommands: ["mkdir"] });
  expect((await json(["approve", "a"], model)).approval.title).toBe("Run touch x");

  edit(project, { check: "test -e x" });
  expect((await tasks(["approve", "a"], model)).stderr).toContain('has a new "check" since you trusted it');
  expect((await history())[0]).toMatchObject({ status: "waiting", approval: { title: "Run touch x" } });
  await project.run(["trust", "-y"]);
  expect(await json(["approve", "a"], model)).toMatchObject({ status: "done", check: { passed: true } });
});

test("a flag that is stricter than the task's file binds its run", async () => {
  const { json } = await withTasks({ a: { approval: "open", maxSteps: 9 } });
  const model = await scriptedModel([run("touch x"), ...Array(9).fill(call("list_directory"))]);
  expect((await json(["run", "a", "--approval", "ask"], model)).status).toBe("waiting");
  expect(await json(["approve", "a", "--max-steps", "2"], model)).toMatchObject({ status: "stopped", steps: 2 });
});

test("an approval gives no new rounds of checks, and a limit is reported whole", async () => {
  const { json } = await withTasks({ rounds: { check: "false" }, steps: { check: "false", maxSteps: 3 } });
  const model = await scriptedModel([say("One."), say("Two."), run("touch x"), ...Array(9).fill(say("More."))]);
  await json(["run", "rounds"], model);
  expect(await json(["approve", "rounds"], model)).toMatchObject({ status: "failed", used: { checks: 4 } });
  const looking = await scriptedModel([say("One."), ...Array(9).fill(call("list_directory"))]);
  expect(JSON.stringify(await json(["run", "steps"], looking))).toContain("its limit of 3 steps");
});

test("a task's mode is shown on its thread, and is not the user's own", async () => {
  const setup = await withTasks({ a: { approval: "open", worktree: false } });
  const model = await scriptedModel([say("Done.")]);
  const chat = await chatOn(setup, await setup.json(["run", "a"], model), model);
  expect([chat.setting("approvalMode"), chat.setting("approvalMode", { own: true })]).toEqual(["open", "ask"]);
});

test("what subagents spend counts against maxCost over all rounds, and is recorded", async () => {
  const { json } = await withTasks({ a: { maxCost: 1, check: "false" } });
  const round = [
    costing(0.001, call("spawn_subagents", { tasks: [{ agent: "explorer", prompt: "Look" }] })),
    costing(0.9, say("Looked.")),
    costing(0.001, say("Tried.")),
  ];
  const model = await scriptedModel([round, round, round, round].flat());
  // The limit is checked before each request, so the one that crosses it is paid for.
  expect(await json(["run", "a"], model)).toMatchObject({ status: "stopped", cost: expect.closeTo(1.803, 5) });
  expect(model.requests).toHaveLength(5);
});

test("a task's budget holds for a hosted model with no known price, and its cost is marked as an estimate", async () => {
  const { tasks } = await withTasks({ a: { maxCost: 0.5, model: "claude-opus-9" } });
  const usage = { prompt_tokens: 30_000, completion_tokens: 0 };
  const model = await scriptedModel(() => ({ ...call("list_directory"), usage }));
  const { stdout } = await tasks(["run", "a"], model);
  expect(stdout).toMatch(/has spent an estimated \$0\.60[^]*2 steps, ~\$0\.60/);
});

test("an approval gives no new budget, in its own round or in later ones, and continuing does", async () => {
  const { json } = await withTasks({ a: { maxCost: 1, check: "false" } });
  const model = await scriptedModel(
    [say("One."), run("touch x"), say("Two."), call("list_directory"), ...Array(9).fill(say("More."))].map((step) =>
      costing(0.3, step),
    ),
  );
  await json(["run", "a"], model);
  expect(await json(["approve", "a"], model)).toMatchObject({ status: "stopped", cost: expect.closeTo(1.2, 5) });
  expect(await json(["continue", "a"], model)).toMatchObject({ status: "failed", cost: expect.closeTo(2.4, 5) });
});

test("every listing shows the whole of what can be approved", async () => {
  const { tasks } = await withTasks({ command: {}, edit: {} });
  const model = await scriptedModel([
    run("ls\ntouch x \x1b[8m"),
    call("write_file", { path: "a", content: "Hidden\n" }),
  ]);
  for (const [name, whole] of [
    ["command", /\$ ls\n +touch x \\u001b\[8m/],
    ["edit", /Creates a\n[^]*\+Hidden/],
  ])
    for (const words of [["run", name], ["inbox"], ["show", name], ["history"]])
      expect((await tasks(words, model)).stdout).toMatch(whole);
});

test("a waiting run's Approve action answers only the request that was shown, and never the user's own thread", async () => {
  const { tasks, json } = await withTasks({ a: {} });
  const model = await scriptedModel([run("touch one"), run("touch two")]);
  const { stdout } = await tasks(["run", "a"], model);
  expect(stdout).not.toMatch(/sleepycode (approve|reject)/);
  const approve = /^Approve: sleepycode tasks (.*)/m.exec(stdout)[1].split(" ");
  expect((await json(approve, model)).approval.title).toContain("touch two");
  expect(await tasks(approve, model)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no longer waiting"),
  });
  expect(model.requests).toHaveLength(2);
});
