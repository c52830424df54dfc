import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { needs } from "../../../support/programs.ts";
import { tempProject } from "../../../support/project.ts";
import { withTasks } from "./support.ts";

const SLOWLY = { timeout: 90_000, interval: 300 };
const BUGGY = {
  "sum.js": "exports.sum = (a, b) => a - b;\n",
  "test.js": 'require("assert").equal(require("./sum").sum(1, 2), 3);\n',
};
const edit = (old_string, new_string) => call("edit_file", { path: "sum.js", old_string, new_string });
const write = call("write_file", { path: "x", content: "1" });

test("a daemon takes a failing test to a branch to review, and leaves the user's tree alone", async () => {
  const start = Date.now();
  const at = new Date(start + 3000).toISOString();
  const task = {
    cron: undefined,
    at,
    approval: "auto-edits",
    trustedCommands: ["node test.js"],
    check: "node test.js",
  };
  const home = { "settings.json": { prices: { scripted: { input: 0, output: 1000 } } } };
  const { project, daemon, tasks, json, said, branches } = await withTasks({ fix: task }, BUGGY, { home });
  // A task that is first seen after its time never runs. Dating its state back keeps a slow machine from causing that.
  await tasks(["tick"]);
  const runs = join(project.home, "task-runs");
  const state = join(
    runs,
    fs.readdirSync(runs, { recursive: true }).find((path) => path.endsWith("state.json")),
  );
  fs.writeFileSync(state, JSON.stringify({ ...JSON.parse(fs.readFileSync(state, "utf8")), since: start }));
  project.write({ "draft.txt": "mine" });
  const model = await scriptedModel([
    edit("-", "*"),
    say("Fixed."),
    edit("*", "+"),
    call("run_command", { command: "node test.js" }),
    say("It added wrongly."),
  ]);
  const { output } = daemon(model);
  await expect.poll(() => output.stderr, SLOWLY).toMatch(/: done, 1 file changed/);
  expect(JSON.stringify(model.requests[2])).toMatch(/AssertionError[\s\S]*The check failed/);
  expect([project.git("status", "--porcelain"), project.read("sum.js")]).toEqual(["?? draft.txt\n", BUGGY["sum.js"]]);
  const [run] = (await json(["inbox"])).items;
  expect(run).toMatchObject({
    status: "done",
    summary: "It added wrongly.",
    check: { passed: true },
    // Five steps and the commit message.
    cost: expect.closeTo(0.12),
    branch: branches()[0],
  });
  if (process.platform !== "win32") expect(said()).toMatch(/SleepyCode: fix done, 1 file changed/);
  expect((await tasks(["show", "fix"])).stdout).toContain("+exports.sum = (a, b) => a + b;");
  expect((await project.run(["threads", "show", run.thread])).stdout).toContain("Edit sum.js");
  expect((await tasks(["merge", run.id])).status).toBe(0);
  expect([project.read("sum.js"), branches(), (await json(["inbox"])).items]).toEqual([
    BUGGY["sum.js"].replace("-", "+"),
    [],
    [],
  ]);
});

test("an approval pauses the run; approve continues with the task's own grants; discard removes the branch", async () => {
  const { project, tasks, json, branches, env } = await withTasks({ a: { approval: "auto-edits" } });
  const model = await scriptedModel([call("run_command", { command: "touch y" }), write]);
  const { status, stdout } = await tasks(["run", "a"], model);
  expect([status, stdout]).toEqual([3, expect.stringMatching(/waiting\. Needs approval: .*touch y/)]);
  const [{ id, thread }] = (await json(["inbox"])).items;
  expect(stdout.match(/(?<=: sleepycode tasks ).*/g)).toEqual([
    `approve ${id} --call=call_1_0`,
    `approve ${id} --call=call_1_0 --always`,
    `reject ${id} --call=call_1_0`,
    ...["show", "merge", "discard"].map((each) => `${each} ${id}`),
  ]);
  expect((await project.run(["approve", "--thread", thread], { model, env })).status).toBe(0);
  expect(project.git("diff", "--name-only", "main", branches()[0])).toBe("x\ny\n");
  await tasks(["discard", "a", "-y"]);
  expect([branches(), project.git("worktree", "list").trim().split("\n").length]).toEqual([[], 1]);
  expect((await project.run(["audit"])).stdout).toMatch(/R3 +user +done .* Run touch y/);
});

test("when skips at no cost; setup and copy prepare the worktree; with no change, nothing is left", async () => {
  const files = { ".gitignore": "local/\nbuilt\n", "package.json": "{}" };
  const prepared = { copy: ["local"], setup: "cat local/config > built", check: "grep -q ready built" };
  const { project, json, branches } = await withTasks(
    { idle: { when: "exit 1" }, typo: { when: "no-such-program" }, prepared },
    files,
  );
  project.write({ "local/config": "ready" });
  const model = await scriptedModel();
  expect([
    (await json(["run", "idle"], model)).status,
    (await json(["run", "typo"], model)).status,
    model.requests,
  ]).toEqual(["skipped", "failed", []]);
  expect(await json(["run", "prepared"], model)).toMatchObject({ status: "done", files: [], check: { passed: true } });
  expect(branches()).toEqual([]);
});

test("the default setup is the lockfile's install", async () => {
  const files = {
    "package.json": { scripts: { postinstall: "exit 7" } },
    "package-lock.json": { lockfileVersion: 3, packages: { "": {} } },
    ".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n",
  };
  const run = await (await withTasks({ a: {} }, files)).json(["run", "a"], await scriptedModel());
  expect(run).toMatchObject({ status: "failed", error: { problem: expect.stringContaining('"npm ci" failed') } });
});

test("limits on steps and time stop a run, and it can be continued", async () => {
  const { json } = await withTasks(
    { steps: { maxSteps: 1, approval: "open" }, time: { maxMinutes: 0.05 } },
    {},
    { git: false },
  );
  const model = await scriptedModel([write, say("Finished."), () => new Promise(() => {})]);
  expect((await json(["run", "steps"], model)).status).toBe("stopped");
  expect(await json(["continue", "steps"], model)).toMatchObject({ status: "done", steps: 2, summary: "Finished." });
  expect(await json(["run", "time"], model)).toMatchObject({ status: "stopped", error: { code: "paused.time" } });
});

test("a refused key is a failed run with its cause, and repeated failures pause the task", async () => {
  const { tasks, json } = await withTasks(
    { a: { cron: "* * * * * *" } },
    {},
    { git: false, home: { "settings.json": { taskFailureLimit: 2 } } },
  );
  const model = await scriptedModel(({ json: answer }) => answer(401, { error: { message: "Key expired" } }));
  expect((await tasks(["tick"], model)).stdout).toBe("Nothing was due.\n");
  await expect
    .poll(async () => (await tasks(["tick"], model)).stderr, SLOWLY)
    .toMatch(/is paused: 2 runs in a row failed/);
  expect((await json(["inbox"])).items.map(({ error }) => error.problem)).toEqual([
    expect.stringMatching(/Key expired/),
    expect.any(String),
  ]);
  await tasks(["tick"], model);
  expect(model.requests).toHaveLength(2);
  await tasks(["resume", "a"]);
  expect((await json(["list"])).items[0].paused).toBeUndefined();
});

test("a run whose process died is interrupted, is not started again, and can be continued", async () => {
  const { project, tasks, json, env, history } = await withTasks({ a: { approval: "open" } });
  const model = await scriptedModel([write, () => new Promise(() => {})]);
  const { child, done } = project.start(["tasks", "run", "a"], { model, env });
  await expect.poll(() => model.requests.length, SLOWLY).toBe(2);
  expect((await tasks(["run", "a"], model)).stderr).toMatch(/is running/);
  child.kill("SIGKILL");
  await done;
  await tasks(["tick"], model);
  expect([(await history()).map(({ status }) => status), model.requests.length]).toEqual([["interrupted"], 2]);
  expect(await json(["continue", "a"], model)).toMatchObject({ status: "done", files: [{ path: "x" }] });
});

test("bad tasks are reported by line, also by a running daemon on save, and the others keep running", async () => {
  const { project, json, daemon } = await withTasks({
    good: '\ufeff# Mine\r\nCron: "0 3 * * 1-5"\r\ntimezone: Europe/Berlin\r\nprompt: Work.\r\n',
    agent: "prompt: Work.\nevery: 1h\nagent: biuld\n",
    zone: "prompt: Work.\ntimezone: Mars\nevery: 1h\n",
  });
  const { items, problems } = await json(["list"]);
  expect(items).toMatchObject([
    { name: "good", schedule: "At 03:00, Monday through Friday (Europe/Berlin)", next: { length: 3 } },
  ]);
  expect(problems).toMatchObject([{ line: 3, message: expect.stringMatching(/Did you mean "build"/) }, { line: 2 }]);
  const { output } = daemon(undefined, "--dir", project.root);
  await expect.poll(() => output.stderr, SLOWLY).toMatch(/zone\.yaml:2/);
  project.writeHome({ "tasks/late.yaml": "prompt: Work.\ncron: 0 25 * * *\n" });
  await expect.poll(() => output.stderr, SLOWLY).toMatch(/late\.yaml:2: .*"25" cannot be the hour/);
});

test("a repository's task needs trust, and again once it has changed", async () => {
  const { project, tasks } = await withTasks({ a: {} }, {}, { git: false });
  project.write({ ".sleepycode/tasks/a.yaml": { every: "1h", prompt: "Other work.", approval: "open" } });
  const model = await scriptedModel();
  expect([(await tasks(["run", "a"], model)).stderr, model.requests]).toEqual([
    expect.stringMatching(/has changed since you trusted/),
    [],
  ]);
});

test("the agent's task always needs approval; that, like tasks new, counts as trust", async () => {
  const project = tempProject();
  const schedule = (yaml) => call("schedule_task", { name: "standup", yaml });
  const model = await scriptedModel([
    schedule("cron: nine\nprompt: Go."),
    schedule('cron: "0 9 * * 1-5"\nprompt: Sum up.'),
  ]);
  expect((await project.run(["-y", "Every weekday at nine, sum up"], { model })).status).toBe(3);
  expect([model.lastToolResult(), project.events("approval-request")[0].title]).toEqual([
    expect.stringMatching(/not a valid cron expression/),
    expect.stringMatching(/At 09:00, Monday through Friday/),
  ]);
  await project.run(["approve"], { model });
  await project.run(["tasks", "new", "lint", "Fix: the lint"]);
  expect((await project.run(["tasks", "list"])).stdout).toMatch(
    /^lint: At 03:00.*\n  Next: .*\nstandup: At 09:00.*\n  Next: [^\n]*\n$/,
  );
});

test("what setup and check leave stays off the branch, and the model is told what it may run", async () => {
  const task = {
    approval: "auto-edits",
    trustedCommands: ["git status"],
    setup: "mkdir packages && touch packages/one",
    check: "test -e packages/one && touch report.xml",
  };
  const { json, branches } = await withTasks({ a: task });
  const model = await scriptedModel([write]);
  expect(await json(["run", "a"], model)).toMatchObject({ status: "done", files: [{ path: "x" }] });
  expect(JSON.stringify(model.requests[0])).toMatch(/Any command except `git status` stops.*is run for you/);
  expect(await json(["run", "a"], model)).toMatchObject({ status: "done", files: [] });
  expect(branches()).toHaveLength(1);
});

test("a check whose program is not installed fails at once", async () => {
  const model = await scriptedModel();
  const run = await (await withTasks({ a: { check: "no-such-program test" } })).json(["run", "a"], model);
  expect([run.status, model.requests.length]).toEqual(["failed", 1]);
  expect(run.check.output).toContain("no-such-program");
});

test("setup does not hide the work in a folder that has nothing committed", async () => {
  const { project, tasks } = await withTasks({});
  const task = { every: "1h", prompt: "Work.", approval: "auto-edits", setup: "touch made" };
  project.write({ "new/.sleepycode/tasks/a.yaml": task });
  await project.run(["trust", "--dir", "new"]);
  expect((await tasks(["run", "a", "--dir", "new"], await scriptedModel([write]))).stdout).toContain("x +1");
});

test("a task's name finds the run that waits, and the one with a branch, behind later ones", async () => {
  const { project, tasks } = await withTasks({ a: {} });
  const model = await scriptedModel([write]);
  for (const status of [3, 0]) expect((await tasks(["run", "a"], model)).status).toBe(status);
  for (const verb of ["approve", "merge"]) expect((await tasks([verb, "a"], model)).status).toBe(0);
  expect(project.read("x")).toBe("1");
});

test("files that setup rewrites, adds or deletes stay off the branch, through a pause and a merge", async () => {
  const files = { lock: "old\n", gone: "", built: "", "src/a": "", "sum.js": BUGGY["sum.js"] };
  const setup = "echo new > lock; rm gone; touch src/made; echo // >> sum.js";
  const { project, json, tasks, branches } = await withTasks(
    {
      a: { setup, approval: "auto-edits", check: "grep -q new lock && test -e src/made" },
      b: { setup, check: "echo 1 > built" },
    },
    files,
  );
  const model = await scriptedModel([edit("-", "+"), call("run_command", { command: "touch y" })]);
  expect(await json(["run", "a"], model)).toMatchObject({ status: "waiting", files: [{ path: "sum.js" }] });
  expect(await json(["approve", "a"], model)).toMatchObject({
    status: "done",
    files: [{ path: "sum.js" }, { path: "y" }],
  });
  expect((await tasks(["merge", "a"])).status).toBe(0);
  expect([project.read("lock"), project.has("gone"), project.has("src/made")]).toEqual(["old\n", true, false]);
  expect(await json(["run", "b"], model)).toMatchObject({ status: "done", files: [] });
  expect([branches(), (await json(["inbox"])).items]).toEqual([[], []]);
});

test("a run that changed nothing stays out of the inbox, also with no worktree, unless it is a report", async () => {
  const { json, tasks } = await withTasks({ a: { approval: "auto-edits" }, b: { report: true } }, {}, { git: false });
  const model = await scriptedModel([say("All quiet."), say("The news."), write]);
  expect((await tasks(["run", "a"], model)).stdout).not.toContain("discard");
  await tasks(["run", "b"], model);
  expect((await json(["inbox"])).items).toMatchObject([{ summary: "The news." }]);
  await tasks(["run", "a"], model);
  expect((await json(["inbox"])).items).toMatchObject([{ name: "a" }, { name: "b" }]);
});

test("the agent's file in a folder that setup made is kept, except among packages", async () => {
  const setup = "mkdir out node_modules && touch out/old node_modules/old";
  const { json } = await withTasks({ a: { setup, approval: "open" } });
  const model = await scriptedModel([call("run_command", { command: "touch out/new node_modules/new" })]);
  expect((await json(["run", "a"], model)).files).toMatchObject([{ path: "out/new" }]);
});

test("a package of a monorepo is installed from the root's lockfile, and its changes above count", async () => {
  const project = tempProject(
    {
      "package.json": { scripts: { postinstall: "echo yes > installed" } },
      "package-lock.json": { lockfileVersion: 3, packages: { "": {} } },
      ".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n",
      "app/.sleepycode/settings.json": { systemNotifications: false },
      "app/.sleepycode/tasks/a.yaml": { every: "6h", prompt: "Work.", approval: "open" },
    },
    { git: true },
  );
  const model = await scriptedModel([call("run_command", { command: "cp ../installed ../above.txt" })]);
  for (const args of [["trust"], ["tasks", "run", "a"]]) await project.run(["-d", "app", ...args], { model });
  expect((await project.run(["-d", "app", "tasks", "show", "a"])).stdout).toMatch(
    /1 file changed[^]*above.txt\n.*\n\+yes/,
  );
});

test("in a repository with no commit, a task fails rather than work in the user's files", async () => {
  const { project, json } = await withTasks({ a: { approval: "auto-edits" } }, {}, { git: false });
  project.git("init", "-q");
  expect((await json(["run", "a"], await scriptedModel([write]))).error.code).toBe("tasks.no-worktree");
  expect(project.has("x")).toBe(false);
});

test.skipIf(process.platform === "win32")("a task gets a copy of the virtualenv, and does not commit it", async () => {
  needs("python3");
  const { project, json } = await withTasks({ a: { approval: "open" } }, { "pyproject.toml": "" });
  execFileSync("python3", ["-m", "venv", "--without-pip", project.path("env")]);
  const command = ". env/bin/activate; python -c 'import os, sys; print(os.path.relpath(sys.prefix))' | tee prefix";
  const model = await scriptedModel([call("run_command", { command })]);
  expect((await json(["run", "a"], model)).files).toMatchObject([{ path: "prefix" }]);
  expect(model.lastToolResult()).toBe("env");
});
