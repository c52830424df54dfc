// A run has git state of its own, and only its branch comes back.
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, DRAFTED, scriptedModel } from "../../../support/model-server.ts";
import { needsSandbox } from "../../../support/programs.ts";
import { withTasks } from "./support.ts";

const shell = (command) => call("run_command", { command });

async function setUp(task = {}, files = {}) {
  const made = await withTasks({ a: { approval: "open", ...task } }, { "a.txt": "a\n", ...files });
  const { project, json } = made;
  const commit = (more) => {
    project.write(more);
    project.git("add", ".");
    project.git("commit", "-qm", "Mine");
  };
  /** The script is a file outside the repository, so that no command in it waits for approval. */
  const scripted = (script) => {
    fs.writeFileSync(join(project.userFolder, "work.sh"), script);
    return scriptedModel([shell(`sh -e '${join(project.userFolder, "work.sh")}'`)]);
  };
  const run = async (script) => {
    const model = await scripted(script);
    const record = await json(["run", "a"], model);
    expect(model.lastToolResult()).not.toMatch(/exit code [1-9]/i);
    return record;
  };
  const gitState = () => [
    project.git("for-each-ref").replace(/^.*refs\/heads\/sleepycode\/.*\n/gm, ""),
    project.git("stash", "list"),
    project.read(".git/config"),
    fs.readdirSync(project.path(".git/hooks")),
  ];
  return { ...made, commit, scripted, run, gitState };
}

const pathsOf = ({ files }) => files.map(({ path }) => path);

test("a task cannot reach the user's stash, refs, tags, config or hooks", async () => {
  const { project, tasks, run, gitState, branches, env } = await setUp({ setup: "git tag from-setup" });
  // As when a git hook starts the task.
  env.GIT_DIR = project.path(".git");
  project.write({ "a.txt": "my idea\n" });
  project.git("stash", "-q");
  project.git("branch", "keep");
  project.git("tag", "v1");
  project.git("remote", "add", "self", project.root);
  const before = gitState();
  const record = await run(`touch new.txt; git stash && ls; git stash pop || true
    git branch -D keep; git tag -d v1; git tag v2; git config user.name Other
    touch "$(git rev-parse --git-path hooks)/post-merge"; git push self HEAD:refs/heads/pushed || true`);
  expect([pathsOf(record), branches(), gitState()]).toEqual([["new.txt"], [record.branch], before]);
  await tasks(["discard", "a", "-y"]);
  expect([branches(), gitState(), project.git("show", "stash:a.txt")]).toEqual([[], before, "my idea\n"]);
});

test("after git checkout main the work is on the run's branch, and merges only where it brings nothing else", async () => {
  const { project, tasks, run, commit, gitState } = await setUp();
  project.git("branch", "feature");
  commit({ "on-main.txt": "m\n" });
  project.git("checkout", "-q", "feature");
  commit({ "unfinished.txt": "u\n" });
  const before = gitState();
  const record = await run("git checkout -q main; echo task > a.txt");
  expect([pathsOf(record), gitState(), project.git("show", `${record.branch}:a.txt`)]).toEqual([
    ["a.txt"],
    before,
    "task\n",
  ]);
  expect((await tasks(["merge", "a"])).stderr).toMatch(/not in your current branch/);
  project.git("checkout", "-q", "main");
  expect((await tasks(["merge", "a"])).status).toBe(0);
  expect(project.git("diff", "--name-only", "HEAD@{1}")).toBe("a.txt\n");
});

test("work from before an approval goes along when the task then switches branch and commits", async () => {
  const { project, json } = await setUp({ approval: "auto-edits" });
  project.git("checkout", "-qb", "feature");
  const write = (path) => call("write_file", { path, content: "1" });
  const model = await scriptedModel([
    write("one"),
    shell("git checkout main && git add . && git commit -m One"),
    write("two"),
  ]);
  expect(pathsOf(await json(["run", "a"], model))).toEqual(["one"]);
  const record = await json(["approve", "a"], model);
  expect([pathsOf(record), record.offBranch]).toEqual([["one", "two"], undefined]);
  expect(project.git("log", "--format=%s", `main..${record.branch}`)).toBe(`${DRAFTED}\nOne\n`);
});

test("a merge refuses to bring the commits of the branch that the task started on", async () => {
  const { project, tasks, run, commit } = await setUp();
  project.git("checkout", "-qb", "feature");
  commit({ "unfinished.txt": "u\n" });
  await run("touch new.txt");
  project.git("checkout", "-q", "main");
  const { status, stderr } = await tasks(["merge", "a"]);
  expect([status, project.has("unfinished.txt"), project.has("new.txt")]).toEqual([1, false, false]);
  project.git("cherry-pick", /cherry-pick (\w+\.\.\w+)/.exec(stderr)[1]);
  expect([project.has("unfinished.txt"), project.has("new.txt")]).toEqual([false, true]);
});

test("a merge refuses work that came after tasks show, also a newer run's", async () => {
  const { project, tasks, json, run } = await setUp();
  const first = await run("touch one.txt");
  await tasks(["show", "a"]);
  const [{ path }] = JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;
  fs.writeFileSync(join(path, "late.txt"), "");
  await run("touch two.txt");
  expect((await tasks(["merge", "a"])).stderr).toContain(`You reviewed ${first.id}`);
  for (let tries = 0; tries < 2; tries++)
    expect((await tasks(["merge", first.id])).stderr).toMatch(/changed since it was last shown/);
  expect(pathsOf(await json(["show", first.id]))).toEqual(["late.txt", "one.txt"]);
  await tasks(["merge", first.id]);
  expect(["one.txt", "late.txt", "two.txt"].map(project.has)).toEqual([true, true, false]);
});

test("stashed work is reported, and outlives a merge", async () => {
  const { project, tasks, json, run } = await setUp();
  const { id, offBranch } = await run("echo idea > a.txt; git stash -q; touch new.txt");
  expect((await tasks(["merge", id])).stdout).toMatch(/stashed changes\nThe merge did not include this work/);
  expect([project.has("new.txt"), project.git("-C", offBranch.folder, "show", "stash:a.txt")]).toEqual([
    true,
    "idea\n",
  ]);
  expect((await json(["inbox"])).items).toMatchObject([{ review: "merged" }]);
  await tasks(["discard", id, "-y"]);
  expect([(await json(["inbox"])).items, fs.existsSync(offBranch.folder)]).toEqual([[], false]);
});

test("ignored files are work, unless they are caches or come from setup or the check", async () => {
  const { project, tasks, json, run, scripted } = await setUp(
    { setup: "mkdir reports; touch reports/template.md", check: "touch reports/check.log" },
    { ".gitignore": "reports/\nnode_modules/\n*.pyc\n" },
  );
  const noise = "mkdir node_modules; touch node_modules/x a.pyc";
  expect((await tasks(["run", "a"], await scripted(noise))).stdout).toContain("nothing changed");
  const { stdout } = await tasks(["run", "a"], await scripted(`${noise}; echo one > reports/weekly.md`));
  expect(stdout).toMatch(/done, 1 ignored file written[^]*reports\/weekly.md/);
  expect(await tasks(["merge", "a"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("reports/weekly.md"),
  });
  expect([fs.readdirSync(project.path("reports")), (await json(["inbox"])).items]).toEqual([["weekly.md"], []]);

  const { offBranch } = await run("echo two > reports/weekly.md");
  expect((await tasks(["merge", "a"])).stderr).toContain(offBranch.folder);
  expect([
    project.read("reports/weekly.md"),
    fs.readFileSync(join(offBranch.folder, "reports/weekly.md"), "utf8"),
  ]).toEqual(["one\n", "two\n"]);
});

test("what a build writes is work only where the task or the agent mentions it", async () => {
  const files = {
    ".gitignore": "dist/\ncoverage/\n*.log\n",
    "make.sh": "mkdir dist coverage; touch dist/a.js coverage/index.html debug.log",
  };
  const { run, json } = await setUp({}, files);
  expect((await run("sh make.sh")).offBranch).toBeUndefined();
  const naming = await scriptedModel([shell("sh make.sh; echo Found > dist/findings.md")]);
  expect((await json(["run", "a"], naming)).offBranch.ignored).toEqual(["dist/findings.md"]);
  const asked = await setUp({ prompt: "Write a report to coverage/." }, files);
  expect((await asked.run("sh make.sh")).offBranch.ignored).toEqual(["coverage/index.html"]);
});

test("ignored files that nobody mentions are never deleted with the run's folder", async () => {
  const { run, json, tasks, project } = await setUp({}, { ".gitignore": "build/\n*.log\n" });
  expect((await run("mkdir reports; echo x > reports/week-$((40 + 2)).log")).offBranch.ignored).toEqual([
    "reports/week-42.log",
  ]);

  const build = (text) => `mkdir build; cd build; echo ${text} > report.html; cd ..`;
  const reportOf = ({ buildOutput }) => fs.readFileSync(join(buildOutput, "build/report.html"), "utf8");
  const first = await run(build("first"));
  expect([first.worktree, reportOf(first)]).toEqual([undefined, "first\n"]);
  const { stdout } = await tasks(["show", first.id]);
  expect(stdout).toContain("done, only build output written");
  expect(stdout).toContain(`The run's build output is in ${first.buildOutput}.`);

  // A merge removes the run's folder too. It makes the eleventh, so the oldest goes.
  for (let count = 0; count < 9; count++) fs.mkdirSync(`${first.buildOutput}-${count}`);
  const second = await run(`${build("second")}; echo b > a.txt`);
  expect((await tasks(["merge", second.id])).stdout).toContain("The run's build output is in");
  const { items: history } = await json(["history"]);
  expect([reportOf(history[0]), project.read("a.txt")]).toEqual(["second\n", "b\n"]);
  expect([history[1].id, history[1].buildOutput, fs.existsSync(first.buildOutput)]).toEqual([
    first.id,
    undefined,
    false,
  ]);
});

test.runIf(process.platform !== "win32")(
  "in the sandbox a task commits, and cannot write the user's git folder",
  async () => {
    needsSandbox();
    const { project, run } = await setUp({ sandbox: true });
    const record = await run(`touch new.txt; git add .; git commit -qm Inside
    git -C '${project.root}' branch intruder || true; git config core.pager x || touch refused.txt`);
    expect([pathsOf(record), project.git("branch", "--list", "intruder")]).toEqual([["new.txt", "refused.txt"], ""]);
    expect(project.git("log", "-1", "--format=%s", `${record.branch}^`)).toBe("Inside\n");
  },
);

test("two runs that do the same work in the same second each have their own commit", async () => {
  const { project, run, env } = await setUp();
  env.GIT_AUTHOR_DATE = env.GIT_COMMITTER_DATE = "2026-01-01T00:00:00Z";
  const [first, second] = [await run("touch new.txt"), await run("touch new.txt")];
  expect([pathsOf(first), pathsOf(second)]).toEqual([["new.txt"], ["new.txt"]]);
  expect(project.git("log", "-1", "--format=%at %b", second.branch)).toMatch(
    new RegExp(`^1767225600 .*Task-Run: ${second.id}`, "s"),
  );
});

test("a run that release 0.1.0 stored in a git worktree is shown, continued, merged and discarded", async () => {
  const { project, tasks, json, run, scripted, branches } = await setUp({}, { ".gitignore": "*.out\n" });
  const worktrees = await (await project.open()).workspace.get("worktrees");
  const folder = (await (await project.open()).workspace.get("tasks")).folder;
  const store = async () => {
    const { id, branch, commit, ...record } = await run("touch old.txt");
    await worktrees.remove(id, { discard: true });
    const { path } = await worktrees.create(id);
    project.git("-C", path, "merge", "-q", commit);
    fs.writeFileSync(join(path, "setup.out"), "");
    const leftovers = project.git("-C", path, "rev-parse", "--git-path", "sleepycode-leftovers.json").trim();
    fs.writeFileSync(leftovers, '{"version":1,"files":[]}');
    const file = join(folder, fs.readdirSync(folder)[0], "runs", `${id}.json`);
    fs.writeFileSync(file, JSON.stringify({ version: 1, id, branch, ...record }));
    return id;
  };
  const [kept, dropped] = [await store(), await store()];
  expect((await json(["show", kept])).patch).toContain("old.txt");
  project.git("branch", "mine");
  const mine = project.git("rev-parse", "mine");
  await tasks(["continue", dropped, "More."], await scripted("git checkout -q mine; touch more.txt"));
  await tasks(["continue", kept, "More."], await scripted("touch more.txt report.out"));
  await tasks(["discard", dropped, "-y"]);
  expect((await tasks(["merge", kept])).status).toBe(0);
  expect(["old.txt", "more.txt", "report.out", "setup.out"].map(project.has)).toEqual([true, true, true, false]);
  expect([branches(), await worktrees.list(), project.git("rev-parse", "mine")]).toEqual([[], [], mine]);
});
