import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { needs } from "../../../support/programs.ts";
import { tempProject, writeFiles } from "../../../support/project.ts";
import { treeOf, write } from "../../safety/checkpoints/agent.ts";

async function setUp() {
  const project = tempProject({ "a.txt": "a\n", "b.txt": "b\n", ".gitignore": "*.local\n" }, { git: true });
  const worktrees = await (await project.open()).workspace.get("worktrees");
  const withWork = async (name, files) => {
    const worktree = await worktrees.create(name);
    writeFiles(worktree.folder, files);
    await worktrees.commitAll(name, `Work of ${name}`);
    return worktree;
  };
  return { project, worktrees, withWork };
}

test("a task runs in a worktree under its origin's settings, and is merged and removed", async () => {
  const project = tempProject({ "a.txt": "a\n" }, { git: true });
  project.write({ ".sleepycode/settings.json": { permissions: { deny: ["delete_file"] } } });
  const model = await scriptedModel([write("new.txt", "n\n")]);
  expect(
    (await project.run(["worktrees", "run", "job", "Add a file", "--approval", "auto-edits"], { model })).status,
  ).toBe(0);
  expect(project.has("new.txt")).toBe(false);
  const [item] = JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;
  expect(item).toMatchObject({ name: "job", branch: "sleepycode/job", unsaved: ["new.txt"], ahead: 0 });

  model.add(call("delete_file", { path: "a.txt" }));
  await project.run(["-d", item.folder, "-y", "--continue", "Delete a.txt"], { model });
  expect(model.lastToolResult()).toMatch(/denied/);
  expect((await project.run(["worktrees", "diff", "job"])).stdout).toBe(
    "job has no commits yet, and 1 file with uncommitted changes: new.txt\n",
  );
  for (const verb of ["remove", "merge"])
    expect(await project.run(["worktrees", verb, "job"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/uncommitted changes: new.txt/),
    });
  expect((await project.run(["worktrees", "merge", "job", "--message", "Add"])).stdout).toBe(
    "Merged job:\n  new.txt\n",
  );
  expect(project.read("new.txt")).toBe("n\n");
  expect((await project.run(["worktrees", "remove", "job"])).stdout).toBe("Removed job.\n");
  expect([fs.existsSync(item.path), project.git("branch")]).toEqual([false, "* main\n"]);
});

test("worktrees made side by side merge in turn, around the user's uncommitted work", async () => {
  const { project, worktrees, withWork } = await setUp();
  await Promise.all(["one", "two", "three"].map((name) => withWork(name, { [`${name}.txt`]: "x\n" })));
  project.write({ "b.txt": "mine\n" });
  expect(await worktrees.diff("two")).toMatchObject({
    files: [{ path: "two.txt", added: 1, removed: 0 }],
    patch: expect.stringContaining("+x"),
  });
  await Promise.all(["one", "two", "three"].map((name) => worktrees.merge(name)));
  expect(project.git("ls-files")).toBe(".gitignore\na.txt\nb.txt\none.txt\nthree.txt\ntwo.txt\n");
  expect(project.git("status", "--porcelain")).toBe(" M b.txt\n");
  expect(await worktrees.list()).toMatchObject(Array.from({ length: 3 }, () => ({ ahead: 0, unsaved: [] })));
});

test("a conflict, or the user's work in the way, changes nothing", async () => {
  const { project, worktrees, withWork } = await setUp();
  await withWork("clash", { "a.txt": "theirs\n" });
  await withWork("dirty", { "b.txt": "theirs\n" });
  await withWork("ignored", { ".gitignore": "", "x.local": "theirs\n" });
  project.write({ "a.txt": "ours\n" });
  project.git("commit", "-qam", "Ours");
  project.write({ "b.txt": "mine\n", "x.local": "mine\n" });
  const state = () => [treeOf(project.root), project.git("rev-parse", "HEAD"), project.git("status", "--porcelain")];
  const before = state();
  await expect(worktrees.merge("clash")).rejects.toMatchObject({
    code: "worktree.conflict",
    message: expect.stringContaining("a.txt"),
  });
  for (const name of ["dirty", "ignored"])
    await expect(worktrees.merge(name)).rejects.toMatchObject({ code: "worktree.blocked" });
  expect(state()).toEqual(before);
  expect(await worktrees.get("clash")).toMatchObject({ unsaved: [], ahead: 1 });
});

test("removing never loses a commit or a file, and copes with a folder that is gone", async () => {
  const { project, worktrees, withWork } = await setUp();
  await withWork("unmerged", { "x.txt": "x\n" });
  expect(await worktrees.remove("unmerged")).toEqual({ branchKept: true });
  expect(project.git("show", "sleepycode/unmerged:x.txt")).toBe("x\n");

  await withWork("secret", { ".env": "KEY=1\n" });
  await expect(worktrees.remove("secret")).rejects.toThrow(/uncommitted changes: .env/);

  const { path } = await worktrees.create("detached");
  project.git("-C", path, "checkout", "-q", "--detach");
  project.git("-C", path, "commit", "-q", "--allow-empty", "-m", "Adrift");
  await expect(worktrees.remove("detached")).rejects.toThrow(/not on any branch/);

  fs.rmSync((await worktrees.create("gone")).path, { recursive: true });
  expect(await worktrees.remove("gone")).toEqual({ branchKept: false });
  expect(project.git("branch")).not.toContain("gone");
});

test("no hook runs, and no identity is needed", async () => {
  const { project, worktrees, withWork } = await setUp();
  writeFiles(project.userFolder, { ".gitconfig": "[user]\nuseConfigOnly = true\n" });
  const marker = join(project.userFolder, "ran");
  for (const hook of ["post-checkout", "pre-commit", "post-merge"])
    fs.writeFileSync(project.path(`.git/hooks/${hook}`), `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
  await withWork("job", { "x.txt": "x\n" });
  await worktrees.merge("job");
  expect([project.git("log", "-1", "--format=%an"), fs.existsSync(marker)]).toEqual(["SleepyCode\n", false]);
});

test("bad names, no repository and the switch give clear errors", async () => {
  const { project, worktrees } = await setUp();
  for (const name of ["../up", "-b", "", "a b"])
    await expect(worktrees.create(name)).rejects.toMatchObject({ code: "usage.worktree-name" });
  await worktrees.create("job");
  await expect(worktrees.create("Job")).rejects.toMatchObject({ code: "worktree.exists" });
  await expect(worktrees.get("jbo")).rejects.toThrow(/no worktree "jbo"/);
  await expect(worktrees.create("other", { from: "nowhere" })).rejects.toThrow(/no commit "nowhere"/);
  expect((await project.run(["worktrees", "list", "--set", "worktrees=false"])).stderr).toMatch(/turned off/);
  expect((await tempProject().run(["worktrees", "new", "job"])).stderr).toMatch(/need a git repository/);
});

test("the agent creates, works in, merges and removes one", async () => {
  const project = tempProject({ "a.txt": "a\n" }, { git: true });
  const model = await scriptedModel([
    call("worktree_create", { name: "try" }),
    ({ body }) =>
      call("run_command", { command: `cd '${body.messages.at(-1).content.split(", in ")[1]}' && echo b > a.txt` }),
    call("worktree_list"),
    call("worktree_merge", { name: "try", message: "Try" }),
    call("worktree_remove", { name: "try" }),
  ]);
  await project.run(["-y", "Go"], { model });
  expect(model.toolResults().slice(2)).toEqual([
    expect.stringContaining("1 file with uncommitted changes"),
    "Merged try:\n  a.txt",
    "Removed try.",
  ]);
  expect(project.events("tool-start").map(({ risk }) => risk)).toEqual(["R3", expect.any(String), "R0", "R4", "R4"]);
  expect(project.read("a.txt")).toBe("b\n");
});

test("the agent can neither merge nor remove one in which a thread is running", async () => {
  const project = tempProject({ "a.txt": "a\n" }, { git: true });
  await project.run(["worktrees", "new", "busy"]);
  const [{ folder }] = JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;
  const model = await scriptedModel([
    () => new Promise(() => {}),
    call("worktree_merge", { name: "busy" }),
    call("worktree_remove", { name: "busy" }),
  ]);
  project.start(["--dir", folder, "Keep working"], { model });
  await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(1);
  await project.run(["-y", "Tidy up"], { model });
  expect(model.toolResults()).toEqual(Array(2).fill(expect.stringContaining("A thread is running in busy")));
});

test("work in a submodule or a nested repository is never lost, and a clean submodule is no obstacle", async () => {
  const { project, worktrees } = await setUp();
  const git = (folder, ...args) => project.git("-C", folder, "-c", "protocol.file.allow=always", ...args);
  git(".", "submodule", "--quiet", "add", tempProject({ "l.txt": "l\n" }, { git: true }).root, "my lib");
  git(".", "commit", "-qm", "Submodule");
  const { path } = await worktrees.create("job");
  git(path, "submodule", "--quiet", "update", "--init");
  git(path, "init", "-q", "other");
  writeFiles(path, { "my lib/l.txt": "changed\n", "other/o.txt": "o\n" });
  expect(await worktrees.commitAll("job", "Work")).toBeUndefined();
  await expect(worktrees.remove("job")).rejects.toThrow(/cannot be committed to its branch: my lib, other\/\./);
  fs.rmSync(join(path, "other"), { recursive: true });
  git(join(path, "my lib"), "commit", "-qam", "Only here");
  await worktrees.commitAll("job", "Work");
  await expect(worktrees.merge("job")).rejects.toThrow(/cannot be committed to its branch: my lib\./);
  git(join(path, "my lib"), "push", "-q", "origin", "HEAD:refs/heads/work");
  await worktrees.merge("job");
  expect([await worktrees.remove("job"), fs.existsSync(path)]).toEqual([{ branchKept: false }, false]);
});

test("files in Git LFS are whole in a worktree, do not look changed, and are merged back", async () => {
  const { project, worktrees, withWork } = await setUp();
  needs("git-lfs");
  project.git("lfs", "install", "--local");
  project.write({ ".gitattributes": "*.psd filter=lfs -text\n", "old.psd": "pixels" });
  project.git("add", ".");
  project.git("commit", "-qm", "Art");
  const { path } = await withWork("art", { "new.psd": "more pixels" });
  expect(fs.readFileSync(join(path, "old.psd"), "utf8")).toBe("pixels");
  fs.utimesSync(join(path, "old.psd"), 1, 1);
  await worktrees.merge("art");
  expect(project.read("new.psd")).toBe("more pixels");
  expect(project.git("show", "HEAD:new.psd")).toMatch(/^oid sha256:/m);
});

test("a worktree left from an earlier clone is named, keeps its files, and does not stop the others", async () => {
  const { project, worktrees, withWork } = await setUp();
  const { path } = await withWork("old", { "work.txt": "w\n" });
  fs.rmSync(project.path(".git"), { recursive: true });
  project.git("init", "-q");
  project.git("commit", "-qm", "Anew", "--allow-empty");
  await worktrees.create("new");
  expect(await worktrees.list()).toMatchObject([{ name: "new" }, { name: "old", orphaned: true }]);
  await expect(worktrees.remove("old", { discard: true })).rejects.toThrow(/no longer registered/);
  fs.rmSync(path, { recursive: true });
  await worktrees.remove("old");
  expect(await worktrees.list()).toHaveLength(1);
});
