// Writing a task from a template, testing it without a model, and knowing what would run it.
import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { plugin } from "../../../support/plugins.ts";
import { outsideFolder } from "../../../support/project.ts";
import { needsSandbox } from "../../../support/programs.ts";
import { withTasks } from "./support.ts";

const statusesOf = ({ steps }) => Object.fromEntries(steps.map(({ name, status }) => [name, status]));
const stepOf = ({ steps }, wanted) => steps.find(({ name }) => name === wanted);

test("a test runs setup, when and the check in a copy, calls no model and leaves nothing", async () => {
  const { project, env, tasks, branches } = await withTasks({
    good: { approval: "open", when: "true", setup: "touch made", check: "test -e made" },
    asks: { when: "false", check: "echo 2 failed; false" },
    setup: { approval: "open", setup: "echo no registry; false", check: "true" },
    missing: { approval: "auto-edits", worktree: false, when: "no-such-a", check: "cd . && CI=1 no-such-b" },
    slow: { setup: "sleep 100", maxMinutes: 0.02 },
    agent: { agent: "biuld" },
  });
  project.write({ ".sleepycode/tasks/theirs.yaml": { every: "1h", prompt: "Work.", when: "touch ran" } });
  const model = await scriptedModel();
  const service = await (await project.open({ model, env })).workspace.get("tasks");
  const ready = { Schedule: "warning", Condition: "ok", Checkout: "ok", Model: "ok", Approvals: "ok" };
  expect(statusesOf(await service.test("good"))).toEqual({ ...ready, Setup: "ok", Check: "ok" });

  const asks = await service.test("asks");
  expect([asks.status, stepOf(asks, "Condition").detail, stepOf(asks, "Approvals").detail]).toEqual([
    "warning",
    expect.stringContaining("would be skipped"),
    expect.stringContaining("stop at its first edit"),
  ]);
  expect(stepOf(asks, "Check")).toMatchObject({ status: "warning", output: expect.stringContaining("2 failed") });
  const setup = await service.test("setup");
  expect([stepOf(setup, "Setup"), stepOf(setup, "Check")]).toMatchObject([
    { status: "error", output: "no registry" },
    { status: "skipped" },
  ]);
  const broken = { Condition: "error", Approvals: "warning", Check: "error" };
  expect(statusesOf(await service.test("missing"))).toEqual({ ...ready, ...broken });
  expect((await service.test("slow")).steps.at(-1).detail).toContain("reached its limit");
  expect((await service.test("agent")).steps).toMatchObject([{ detail: expect.stringContaining('mean "build"') }]);
  expect((await service.test("theirs")).steps).toMatchObject([{ status: "error", actions: [{ command: ["trust"] }] }]);

  const stop = new AbortController();
  const onProgress = (text) => text.includes("sleep") && stop.abort();
  await expect(service.test("slow", { signal: stop.signal, onProgress })).rejects.toThrow("cancelled");

  const withoutModel = await tasks(["test", "good"]);
  expect([withoutModel.status, withoutModel.stdout]).toEqual([
    1,
    expect.stringMatching(/error +Model[\s\S]*ok +Check/),
  ]);
  expect([model.requests, branches(), project.logs(), await service.history()]).toEqual([[], [], [], []]);
  expect([project.has("made"), project.has("ran")]).toEqual([false, false]);
});

test("a test runs the check in the sandbox, and finds a repository with no commit", async () => {
  needsSandbox();
  const check = `! touch ${outsideFolder()}/x`;
  const tasks = { a: { approval: "auto", check, worktree: false }, b: { check } };
  const { project, env } = await withTasks(tasks, {}, { git: false });
  project.git("init", "-q");
  const service = await (await project.open({ env })).workspace.get("tasks");
  const result = await service.test("a");
  expect(stepOf(result, "Check")).toMatchObject({ status: "ok", detail: expect.stringContaining("in the sandbox") });
  expect(stepOf(result, "Approvals").status).toBe("ok");
  expect(statusesOf(await service.test("b"))).toMatchObject({ Checkout: "error", Check: "skipped" });
});

test("templates have the project's commands and a free name, and a dismissed question writes nothing", async () => {
  const scripts = { test: "node --test", lint: "eslint ." };
  const { project, env, tasks } = await withTasks({ lint: "cron: [" }, { "package.json": { scripts } });
  expect((await tasks(["new", "--template", "lint"])).stdout).toMatch(/lint-2\.yaml[^]*It edits files without asking/);
  expect((await tasks(["new", "--template", "lnit"])).stderr).toContain('Did you mean "lint"');
  const { workspace } = await project.open({ env });
  const service = await workspace.get("tasks");
  expect(await service.list()).toMatchObject({
    items: [{ name: "lint-2", check: "npm run lint && npm test", trustedCommands: ["npm run lint", "npm test"] }],
    unusable: [{ name: "lint", isUntrusted: false }],
  });
  for (const { values } of await service.templates()) expect((await service.preview(values)).mistakes).toEqual({});

  const dialogs = { interactive: true, input: async () => undefined };
  const input = { workspace, dialogs, signal: new AbortController().signal };
  expect(await (await workspace.get("commands")).runSlash("/tasks new", input)).toEqual({});
  expect((await tasks(["new"])).status).toBe(2);
});

test("only live processes count as running the schedule", async () => {
  const { project, env, daemon, tasks, json } = await withTasks({ a: {} }, {}, { git: false });
  const service = await (await project.open({ env })).workspace.get("tasks");
  const enable = [{ command: ["tasks", "enable"] }];
  expect(await json(["status"])).toMatchObject({ by: "nothing", isServiceInstalled: false, actions: enable });
  const { child, done } = daemon();
  await expect
    .poll(() => service.scheduling(), { timeout: 60_000 })
    .toMatchObject({ by: "daemon", servers: [{ pid: child.pid }] });
  child.kill("SIGKILL");
  await done;
  expect(await service.scheduling()).toMatchObject({ by: "nothing", servers: [] });
  await tasks(["tick"]);
  expect((await service.scheduling()).by).toBe("nothing");
  await service.tick();
  expect(await service.scheduling()).toMatchObject({ by: "tick", actions: [] });
});

test("removing a task names its file first, and asks nothing about a plugin's task", async () => {
  const task = { every: "1h", prompt: "Work." };
  const home = { "tasks/mine.yaml": task, ...plugin("kit", { contributes: { tasks: [{ name: "kit", ...task }] } }) };
  const { tasks } = await withTasks({}, {}, { git: false, home });
  expect((await tasks(["remove", "mine"])).stderr).toContain("mine.yaml, so the task stops in all your projects");
  expect((await tasks(["remove", "kit"])).stderr).toMatch(/^[^?]*not one of your task files[^?]*$/);
});
