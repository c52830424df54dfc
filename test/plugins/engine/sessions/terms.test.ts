// A run keeps its terms, whoever resumes it, and can only be tightened while it runs.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { openSession } from "../../../support/plugins.ts";
import { needsSandbox } from "../../../support/programs.ts";
import { outsideFolder, tempProject } from "../../../support/project.ts";

const run = (command) => call("run_command", { command });
const write = (path) => call("write_file", { path, content: "new" });
const costing = (cost, step) => ({ ...step, usage: { prompt_tokens: 1, completion_tokens: 1, cost } });
const APPROVE = { kind: "decide", approved: true };
const reopened = async (project, options) => (await openSession(project, options)).sessions.latest();

/** Rewrites the newest log as 0.1.0 wrote it. */
function dropTerms(project) {
  const lines = project.events().map(({ terms: _terms, ...event }) => JSON.stringify(event));
  fs.writeFileSync(project.logs().at(-1), `${lines.join("\n")}\n`);
}

describe("after an approval", () => {
  test.each([
    ["a flag of the approval", ["--approval", "open"], {}],
    ["a setting made since", [], { approvalMode: "open" }],
    ["a threshold set since", [], { approvalThreshold: "R4" }],
    ["a command trusted since", [], { trustedCommands: ["touch"] }],
    ["a tool allowed since", [], { permissions: { allow: ["run_command"] } }],
    ["a sandbox turned on since", [], { sandbox: true }],
  ])("%s does not loosen the run, though a new message uses it", async (_, flags, settings) => {
    if (settings.sandbox) needsSandbox();
    const project = tempProject();
    const model = await scriptedModel([write("a"), run("touch b"), run("touch c")]);
    await project.run(["Go"], { model });
    project.writeHome({ "settings.json": settings });
    expect((await project.run(["approve", ...flags], { model })).status).toBe(3);
    expect([project.has("a"), project.has("b")]).toEqual([true, false]);
    expect((await project.run(["--continue", ...flags, "Next"], { model })).status).toBe(0);
    expect(project.has("c")).toBe(true);
  });

  test("the restrictions that flags gave still apply, and the user is told", async () => {
    const project = tempProject();
    const model = await scriptedModel([write("a"), call("delete_file", { path: "a" }), run("touch b")]);
    await project.run(["Go", "--set", "permissions.deny=delete_file", "--set", "commandDenylist=touch"], { model });
    const { status, stderr } = await project.run(["approve"], { model });
    expect([status, project.has("a"), project.has("b")]).toEqual([0, true, false]);
    expect(stderr).toMatch(/keeps its stricter settings: .*commandDenylist \["touch"\]/);
  });

  test.runIf(process.platform !== "win32").each([false, true])("the sandbox stays on (old log: %s)", async (isOld) => {
    needsSandbox();
    const [project, outside] = [tempProject({ "a.txt": "" }), outsideFolder()];
    const model = await scriptedModel([run(`rm a.txt; touch ${outside}/x`)]);
    expect((await project.run(["Go", "--set", "sandbox=true"], { model })).status).toBe(3);
    if (isOld) dropTerms(project);
    expect(await (await reopened(project, { model })).send(APPROVE)).toEqual({ status: "done" });
    expect([project.has("a.txt"), fs.readdirSync(outside)]).toEqual([false, []]);
  });

  test("steps and cost are still counted, and continuing allows the same again", async () => {
    const look = call("list_directory");
    for (const [flags, code] of [
      [{ maxSteps: 2 }, "paused.steps"],
      [{ maxCost: 1 }, "paused.cost"],
    ]) {
      const project = tempProject();
      const model = await scriptedModel([write("a"), ...Array(9).fill(look)].map((step) => costing(0.6, step)));
      await (await openSession(project, { model, flags })).prompt();
      const session = await reopened(project, { model });
      expect([(await session.send(APPROVE)).error.code, model.requests.length]).toEqual([code, 2]);
      expect([(await session.send({ kind: "resume" })).error.code, model.requests.length]).toEqual([code, 4]);
      const raised = await reopened(project, { model, flags: { maxSteps: 50, maxCost: 50 } });
      expect(await raised.send({ kind: "resume" })).toEqual({ status: "done" });
    }
  });

  test("the first agent's limits apply when another is picked", async () => {
    const project = tempProject({}, { home: { "settings.json": { permissions: { ask: ["list_directory"] } } } });
    const model = await scriptedModel([call("list_directory"), write("a")]);
    await project.run(["-y", "--agent", "plan", "Go"], { model });
    expect((await project.run(["approve", "--agent", "build", "--approval", "open"], { model })).status).toBe(0);
    expect([project.has("a"), model.lastToolResult()]).toEqual([false, expect.stringContaining("plan agent")]);
  });

  test("a subagent's request is answered in its parent's thread, not in its own", async () => {
    const project = tempProject();
    const model = await scriptedModel([
      call("spawn_subagents", { tasks: [{ agent: "worker", prompt: "Write" }] }),
      write("a"),
    ]);
    const { prompt, events, sessions, session } = await openSession(project, { model });
    await prompt();
    const child = sessions.open(events("subagent")[0].thread);
    await expect(child.send(APPROVE)).rejects.toThrow(`in thread ${session.thread.id}`);
    expect([await session.send(APPROVE), project.has("a")]).toEqual([{ status: "done" }, true]);
  });
});

test("continuing with a flag does not loosen a mode that the run was given", async () => {
  const project = tempProject();
  const model = await scriptedModel([write("a")]);
  await project.run(["--approval", "ask", "Go"], { model });
  expect([(await project.run(["--continue", "-y"], { model })).status, project.has("a")]).toEqual([3, false]);
});

test("a limit that is increased in the settings lets the run continue", async () => {
  const project = tempProject({}, { home: { "settings.json": { dailyBudget: 1 } } });
  const model = await scriptedModel([costing(2, call("list_directory"))]);
  expect((await project.run(["Go"], { model })).status).toBe(3);
  project.writeHome({ "settings.json": { dailyBudget: 5 } });
  expect((await project.run(["--continue"], { model })).status).toBe(0);
});

describe("during a run", () => {
  /** `change` is made while the model writes the second of two edits. */
  async function changed(overrides, change, project = tempProject(), before = []) {
    const model = await scriptedModel([...before, write("a"), async () => (await change(opened), write("b"))]);
    const opened = await openSession(project, { model, overrides });
    const { status } = await opened.prompt();
    return { project, model, status, written: ["a", "b"].filter(project.has) };
  }
  const choose = (values) => (opened) => opened.session.choose(values);

  test("a stricter mode applies from the next call, and also after a resume", async () => {
    const { project, model, status, written } = await changed(
      { approvalMode: "open" },
      choose({ approvalMode: "ask" }),
    );
    expect([status, written]).toEqual(["paused", ["a"]]);
    model.add(write("c"));
    const session = await reopened(project, { model, flags: { approvalMode: "open" } });
    expect([(await session.send(APPROVE)).status, project.has("b"), project.has("c")]).toEqual(["paused", true, false]);
  });

  test("it reaches a subagent that is working", async () => {
    const spawn = call("spawn_subagents", { tasks: [{ agent: "worker", prompt: "Write" }] });
    const result = await changed(
      { approvalMode: "open" },
      choose({ permissions: { deny: ["write_file"] } }),
      undefined,
      [spawn],
    );
    expect(result.written).toEqual(["a"]);
  });

  test("picking the default mode outranks a threshold", async () => {
    expect((await changed({ approvalThreshold: "R4" }, choose({ approvalMode: "ask" }))).written).toEqual(["a"]);
  });

  test("the limits of an agent that is picked apply from the next call", async () => {
    expect((await changed({ approvalMode: "open" }, choose({ agent: "plan" }))).written).toEqual(["a"]);
  });

  test("a stricter setting that is saved applies from the next call", async () => {
    const project = tempProject({}, { home: { "settings.json": { approvalMode: "open" } } });
    const save = ({ workspace }) => workspace.saveSetting("approvalMode", "ask");
    expect((await changed({}, save, project)).written).toEqual(["a"]);
  });

  test("a looser mode waits for the next message", async () => {
    const project = tempProject();
    const model = await scriptedModel([() => (session.choose({ approvalMode: "open" }), write("a")), write("b")]);
    const { session, prompt } = await openSession(project, { model });
    expect([(await prompt()).status, (await prompt()).status]).toEqual(["paused", "done"]);
    expect([project.has("a"), project.has("b")]).toEqual([false, true]);
  });
});

test("a choice is kept with no message after it, in this process and in the next", async () => {
  const project = tempProject({}, { home: { "settings.json": { approvalMode: "open" } } });
  const model = await scriptedModel([say("Hello."), say("More."), write("a")]);
  const { session, sessions, prompt, host } = await openSession(project, { model });
  await prompt();
  session.choose({ approvalMode: "ask", reasoningEffort: "high" });
  expect(sessions.open(session.thread.id).setting("approvalMode")).toBe("ask");
  await host.dispose();
  // A flag is for its own run, and does not replace the pick.
  await project.run(["--continue", "-y", "Say more"], { model });
  expect((await project.run(["--continue", "Write it"], { model })).status).toBe(3);
  expect([project.has("a"), model.requests.at(-1).reasoning_effort]).toEqual([false, "high"]);
});

test("a pause for approval prints the whole request, with hidden characters spelled out", async () => {
  const model = await scriptedModel([run("ls\necho \x1b]0; && touch x \x07")]);
  const { stderr } = await tempProject().run(["Go"], { model });
  expect(stderr).toContain("$ ls\n    echo \\u001b]0; && touch x \\u0007");
});
