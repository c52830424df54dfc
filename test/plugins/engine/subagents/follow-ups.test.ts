import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { needs } from "../../../support/programs.ts";
import { outsideFolder, tempProject } from "../../../support/project.ts";

const spawn = (task) => call("spawn_subagents", { tasks: [task] });
const followUp = (agent, prompt) => (request) =>
  spawn({ agent, prompt, thread: /with thread \\"([^\\]+)/.exec(JSON.stringify(request.body.messages))[1] });
const write = (path) => call("write_file", { path, content: "1" });
const run = (command) => call("run_command", { command });
const resultIn = ({ messages }) => messages.at(-1).content;
const worktreesOf = async (project) => JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;

test("a subagent answers a follow-up with its context after a restart, and keeps its limits", async () => {
  const project = tempProject({ "a.txt": "inner detail" });
  const model = await scriptedModel([
    spawn({ agent: "explorer", prompt: "Look" }),
    call("read_file", { path: "a.txt" }),
    say("First answer."),
    say("Done."),
    spawn({ agent: "explorer", prompt: "More", thread: "other" }),
    followUp("worker", "More"),
    spawn({ prompt: "More" }),
    followUp(undefined, "More"),
    write("x"),
    say("Second answer."),
  ]);
  await project.run(["-y", "Go on"], { model });
  await project.run(["-y", "--continue", "Ask again"], { model });
  expect(JSON.stringify(model.requests[8].messages)).toMatch(/Look.*inner detail.*First answer.*More/);
  expect(model.toolResults().slice(1)).toEqual([
    expect.stringMatching(/None of your subagents.*Their threads are: \S+ \(explorer\)/),
    expect.stringContaining("belongs to the explorer agent"),
    expect.stringContaining("Task 1 has no agent"),
    expect.stringMatching(/^## 1\. explorer \(done\)\nSecond answer\./),
  ]);
  expect([project.has("x"), project.logs().length]).toEqual([false, 2]);
});

test("a follow-up continues in the subagent's worktree, which is made again if it was removed", async () => {
  const project = tempProject({ "base.txt": "" }, { git: true });
  const model = await scriptedModel([
    spawn({ agent: "worker", prompt: "Think", worktree: true }),
    say("A thought."),
    followUp("worker", "Write a"),
    write("a"),
    say("Wrote a."),
    say("Done."),
    followUp("worker", "Write b"),
    write("b"),
    say("Wrote b."),
  ]);
  await project.run(["-y", "Go on"], { model });
  expect(JSON.stringify(model.requests[3].messages)).toMatch(/A thought.*made again.*Write a/);
  // The call and then the subagent's edit each wait for approval.
  const statuses = [];
  for (const args of [["--continue", "Again"], ["approve"], ["approve"]])
    statuses.push((await project.run(args, { model })).status);
  expect(statuses).toEqual([3, 3, 0]);
  expect(model.lastToolResult()).toMatch(/Wrote b.*committed in the worktree.*: a, b\./s);
  expect([await worktreesOf(project), project.git("status", "--short")]).toMatchObject([[{ ahead: 2 }], ""]);
});

test("the reviewer runs tests under the usual policy", async () => {
  const project = tempProject({ "package.json": { scripts: { test: "echo all fine" } } });
  const model = await scriptedModel([spawn({ agent: "reviewer", prompt: "Review" }), call("run_tests"), run("true")]);
  expect((await project.run(["Go on"], { model })).status).toBe(3);
  expect(model.requests[1].tools.map((tool) => tool.function.name)).toContain("run_tests");
  await project.run(["approve"], { model });
  expect(model.requests.slice(2, 4).map(resultIn)).toEqual([
    expect.stringMatching(/^npm test passed.*all fine/s),
    expect.stringContaining("denied"),
  ]);
});

const withLockfile = (postinstall) => ({
  "package.json": { name: "app", dependencies: { dep: "file:lib" }, scripts: { postinstall } },
  "lib/package.json": { name: "dep", version: "1.0.0" },
  "lib/index.js": "console.log('dep works')",
  ".npmrc": "offline=true\naudit=false\nfund=false\n",
  "package-lock.json": {
    lockfileVersion: 3,
    packages: {
      "": { name: "app", dependencies: { dep: "file:lib" } },
      lib: { name: "dep", version: "1.0.0" },
      "node_modules/dep": { resolved: "lib", link: true },
    },
  },
});
const USE_DEPENDENCY = [spawn({ agent: "worker", prompt: "Use it", worktree: true }), run(`node -e "require('dep')"`)];

test("a worktree's packages are installed once the user has approved that, and are not committed", async () => {
  const project = tempProject(withLockfile("echo installed"), { git: true });
  const model = await scriptedModel(USE_DEPENDENCY);
  expect(await project.run(["Go on"], { model })).toMatchObject({ status: 3, stderr: expect.stringMatching("npm ci") });
  for (let count = 0; count < 2; count++) await project.run(["approve"], { model });
  expect(resultIn(model.requests[2])).toBe("dep works");
  expect(model.lastToolResult()).toContain("made no changes");
});

test.runIf(process.platform === "linux")("the install runs in the sandbox, and its failure is told", async () => {
  needs("bwrap");
  const outside = outsideFolder();
  const project = tempProject(withLockfile(`touch ${outside}/escaped`), { git: true });
  const model = await scriptedModel(USE_DEPENDENCY.slice(0, 1));
  await project.run(["-y", "--set", "sandbox=true", "Go on"], { model });
  expect(fs.readdirSync(outside)).toEqual([]);
  expect(resultIn(model.requests[1])).toMatch(/"npm ci" failed.*Read-only file system/s);
  expect(model.lastToolResult()).toContain("dependencies are not installed");
});

test("without a lockfile, the worktree gets a copy of node_modules", async () => {
  const files = {
    "package.json": {},
    ".gitignore": "node_modules",
    "node_modules/dep/index.js": "console.log('copy')",
  };
  const project = tempProject(files, { git: true });
  const model = await scriptedModel([...USE_DEPENDENCY, run("rm node_modules/dep/index.js")]);
  await project.run(["-y", "Go on"], { model });
  expect([resultIn(model.requests[2]), project.has("node_modules/dep/index.js")]).toEqual(["copy", true]);
});

test.skipIf(process.platform === "win32")("a copy of the virtualenv imports the worktree's own code", async () => {
  needs("python3");
  const files = { "pyproject.toml": "", "tests/__init__.py": "", "src/pk.py": "WHOSE = 'user'\n" };
  const project = tempProject(files, { git: true });
  execFileSync("python3", ["-m", "venv", "--without-pip", project.path(".venv")]);
  const packages = `.venv/lib/${fs.readdirSync(project.path(".venv/lib"))[0]}/site-packages`;
  project.write({
    [`${packages}/pk.pth`]: `${project.path("src")}\n`,
    [`${packages}/dep.py`]: "",
    ".venv/bin/whose": `#!${project.path(".venv/bin/python")}\nimport dep, pk\nprint(pk.WHOSE)\n`,
  });
  fs.chmodSync(project.path(".venv/bin/whose"), 0o755);
  const model = await scriptedModel([
    spawn({ agent: "worker", prompt: "Use it", worktree: true }),
    run(`echo "WHOSE = 'worker'" > src/pk.py; . .venv/bin/activate; PYTHONDONTWRITEBYTECODE=1 whose`),
  ]);
  await project.run(["-y", "Go on"], { model });
  expect(resultIn(model.requests[1])).toContain(".venv/bin/activate");
  expect(resultIn(model.requests[2])).toBe("worker");
  expect(model.lastToolResult()).toMatch(/: src\/pk.py\.\n/);
});

test("a follow-up is told once of an undo since the subagent's last answer", async () => {
  const project = tempProject();
  const model = await scriptedModel([
    spawn({ agent: "worker", prompt: "Write" }),
    write("u.txt"),
    say("Wrote."),
    say("Done."),
    followUp(undefined, "Again"),
    say("Seen."),
    followUp(undefined, "Once more"),
  ]);
  for (const args of [["-y", "Go on"], ["undo"], ["-y", "--continue", "Ask again"]]) await project.run(args, { model });
  expect(resultIn(model.requests[5])).toContain("u.txt no longer exists.");
  expect(resultIn(model.requests[7])).toBe("Once more");
});
