import fs from "node:fs";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { toolPlugin } from "../../../support/plugins.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";
import { agentIn, edit, numbered, sh, treeOf, write } from "./agent.ts";

const OLD = numbered(300);
const NEW = OLD.replace("line 7.", "seven");
const rewritten = [write("lib/new.txt", NEW), call("delete_file", { path: "old.txt" })];
const start = (more = {}) => tempProject({ "old.txt": OLD, ...more }, { git: true });

test.each([
  ["git mv", [sh("mkdir lib && git mv old.txt lib/new.txt"), edit("lib/new.txt", "line 7.", "seven")]],
  ["two moves", [sh("mv old.txt x"), sh("mkdir lib && mv x lib/new.txt"), edit("lib/new.txt", "line 7.", "seven")]],
  ["write and delete", rewritten],
])("a move by %s is one short diff, and either side undoes and redoes all of it", async (_how, steps) => {
  const project = start();
  const agent = await agentIn(project);
  await agent.turn(...steps);
  expect((await project.run(["diff", "--stat"])).stdout).toBe("moved  old.txt → lib/new.txt  +1 -1\n");
  const { stdout: diff } = await project.run(["diff", "--file", "old.txt"]);
  expect(diff.split("\n").length).toBeLessThan(20);
  fs.writeFileSync(project.path("../turn.patch"), diff);
  project.git("apply", "--reverse", "--check", "../turn.patch");

  const files = () => ["old.txt", "lib/new.txt"].map((path) => project.has(path) && project.read(path));
  for (const path of ["lib/new.txt", "old.txt"]) {
    expect(await agent.undo({ path })).toMatchObject({ left: [], moved: [{ movedFrom: "lib/new.txt" }] });
    expect(files()).toEqual([OLD, false]);
    await agent.redo({ path: "old.txt" });
    expect(files()).toEqual([false, NEW]);
  }
  await agent.undo({ path: "lib/new.txt", hunk: /hunk (\w+)/.exec(diff)[1] });
  expect(files()).toEqual([false, OLD]);
  await agent.changes.keep(agent.session, { path: "lib/new.txt" });
  expect((await agent.files()).map(({ kept }) => kept)).toEqual([true, true]);
});

test("a move that a tool declares is one change in its approval and its diff, however much is rewritten", async () => {
  const plan = `(() => {
    const [fs, from, to] = [require("fs"), input.from, input.to];
    const [before, after] = [fs.readFileSync(from), Buffer.from("rewritten\\n")];
    return {
      effects: [{ kind: "file.delete", path: from, before }, { kind: "file.write", path: to, after, movedFrom: from }],
      execute: async () => (fs.writeFileSync(to, after), fs.rmSync(from), { text: "Moved." }),
    };
  })()`;
  const project = tempProject({ "old.txt": "first\n" }, { home: toolPlugin("relocate", plan) });
  const model = await scriptedModel([call("relocate", { from: project.path("old.txt"), to: project.path("new.txt") })]);
  const { stdout, stderr } = await project.run(["--approval", "ask", "Go"], { model });
  expect(stdout + stderr).toMatch(/Moves old.txt to new.txt\n\s*@@.*\n\s*-first\n\s*\+rewritten/);
  expect(stdout + stderr).not.toContain("Deletes");
  await project.run(["approve"], { model });
  expect(project.events("tool-start")[0].effects).toMatchObject([
    { path: "old.txt", movedTo: "new.txt", diff: "" },
    { path: "new.txt", movedFrom: "old.txt", added: 1, removed: 1 },
  ]);
  expect((await project.run(["diff", "--stat"])).stdout).toBe("moved  old.txt → new.txt  +1 -1\n");
});

test("history shows a move, and unlike or empty files are not paired", async () => {
  const project = start({ "gone.txt": "one\n", empty: "" });
  const agent = await agentIn(project);
  await agent.turn(sh("mv old.txt new.txt && rm gone.txt empty && echo two > made.txt && touch blank"));
  expect((await project.run(["history"])).stdout.match(/^ +\S+ → .*/gm)).toEqual(["    old.txt → new.txt"]);
});

test("the step that wrote the new file is not undone while the old file stays deleted", async () => {
  const project = start();
  const agent = await agentIn(project);
  await agent.turn(...rewritten);
  expect((await agent.undo({ step: 1 })).left).toMatchObject([{ path: "lib/new.txt" }]);
  expect(project.read("lib/new.txt")).toBe(NEW);
});

test("the git tools pair an untracked new name, write nothing, and never pair a protected file", async () => {
  const project = start({ ".env": "KEY=first-secret\n" });
  fs.rmSync(project.path("old.txt"));
  fs.renameSync(project.path(".env"), project.path("notes.txt"));
  project.write({ "my lib/[new].txt": NEW, "other.txt": "unrelated\n" });
  const before = treeOf(project.root, { git: true });
  const use = await toolCaller(project);
  for (const input of [{}, { ref: "HEAD" }, { path: "old.txt" }, { path: "my lib/[new].txt" }, { path: "my lib" }]) {
    const { text } = await use("git_diff", input);
    expect(text).toMatch(/rename from old.txt\nrename to my lib\/\[new].txt[^]*\+seven/);
    expect(text).not.toMatch(/line 100|unrelated|notes/);
  }
  expect((await use("git_status", {})).text).toMatch(/^ R old.txt -> "my lib\/\[new].txt"\n\?\? notes.txt/m);
  expect(treeOf(project.root, { git: true })).toEqual(before);
  project.git("add", "old.txt", "my lib");
  expect((await use("git_diff", { staged: true, path: "my lib" })).text).toContain("rename from old.txt");
});

const reminders = (agent) =>
  agent.session.thread.activeEvents.filter(({ type }) => type === "reminder").map(({ text }) => text);

test("the model is told what was undone and redone, briefly and without secrets", async () => {
  const files = { ".env": "API_TOKEN=hunter2-hunter2-hunter2\n", "a.txt": "hunter2-hunter2-hunter2\nold\n" };
  const project = start({ ...files, "big.txt": numbered(3000, "row") });
  const agent = await agentIn(project);
  await agent.turn(
    sh("mv old.txt new.txt; echo more >> a.txt; echo PORT=8123 >> .env; echo x > big.txt"),
    write("b.txt", "b"),
  );
  await agent.undo();
  const [undone] = reminders(agent);
  expect(undone).toMatch(/a.txt changed[^\n]*\n@@.*\n \[redacted]\n old\n-more\n/);
  expect(undone).toContain("new.txt was moved to old.txt, with the same content.");
  expect(undone).toContain("b.txt no longer exists.");
  expect(undone).toContain("The rest of the diff is not shown.");
  expect(undone).not.toMatch(/hunter2|8123/);
  expect(undone.length).toBeLessThan(5000);
  await agent.redo();
  expect(reminders(agent)[1]).toMatch(/^The user restored[^]*\+more/);
});

test("a rewind repeats an undo of earlier work, and names the files that it could not restore", async () => {
  const project = start({ "a.txt": "a\n" });
  const agent = await agentIn(project);
  await agent.turn(edit("old.txt", "line 7.", "seven"));
  await agent.turn(edit("a.txt", "a", "b"), say("Edited."));
  await agent.undo({ turn: 1 });
  project.write({ "a.txt": "mine\n" });
  await agent.undo({ turn: 2, rewind: true });
  expect(reminders(agent)).toEqual([expect.stringMatching(/-seven\n\+line 7\.[^]*keep changes from them: a.txt/)]);
});

const move = (from, to) => call("move_file", { from, to });
const textsOf = (project, ...paths) => paths.map((path) => project.has(path) && project.read(path));

test.each([
  ["move_file", [move("old.txt", "lib/new.txt"), edit("lib/new.txt", "line 7.", "seven")]],
  ["write and delete", rewritten],
])("a file that was moved by %s goes back with the user's edit, or stays if that conflicts", async (_how, steps) => {
  const project = start();
  const agent = await agentIn(project);
  await agent.turn(...steps);
  const conflicting = NEW.replace("seven", "mine");
  project.write({ "lib/new.txt": conflicting });
  expect((await agent.undo()).left.map(({ path }) => path)).toEqual(["lib/new.txt", "old.txt"]);
  expect(textsOf(project, "old.txt", "lib/new.txt")).toEqual([false, conflicting]);

  project.write({ "lib/new.txt": `${NEW}mine\n` });
  expect(await agent.undo()).toMatchObject({ left: [], moved: [{ path: "old.txt" }] });
  expect(textsOf(project, "old.txt", "lib/new.txt")).toEqual([`${OLD}mine\n`, false]);
  project.write({ "old.txt": `first\n${OLD}mine\n` });
  expect((await agent.redo()).left).toEqual([]);
  expect(textsOf(project, "old.txt", "lib/new.txt")).toEqual([false, `first\n${NEW}mine\n`]);
});

test("a move is not undone before a later move of the same file", async () => {
  const project = start();
  const agent = await agentIn(project);
  await agent.turn(move("old.txt", "m.txt"));
  await agent.turn(move("m.txt", "n.txt"));
  expect(await agent.undo({ turn: 1 })).toMatchObject({ restored: [], left: [{ path: "m.txt" }, { path: "old.txt" }] });
  await agent.undo({ turn: "all", path: "n.txt" });
  expect(textsOf(project, "old.txt", "m.txt", "n.txt")).toEqual([OLD, false, false]);
});

test("one file of a moved folder can stay while the others go back, and empty folders go back with the last", async () => {
  const project = start({ "lib/a.txt": "a\n", "lib/deep/b.txt": "b\n" });
  fs.mkdirSync(project.path("lib/empty/inner"), { recursive: true });
  const before = treeOf(project.root);
  const agent = await agentIn(project);
  await agent.turn(move("lib", "pkg/lib"));
  await agent.undo();
  expect(treeOf(project.root)).toEqual(before);

  await agent.turn(move("lib", "pkg/lib"), edit("pkg/lib/a.txt", "a", "agent"));
  project.write({ "pkg/lib/a.txt": "mine\n" });
  await agent.undo();
  const paths = ["lib/a.txt", "pkg/lib/a.txt", "lib/deep/b.txt", "pkg/lib/deep/b.txt"];
  expect(textsOf(project, ...paths)).toEqual([false, "mine\n", "b\n", false]);
});

test("an empty file's move is shown, and so is a move that leaves a new file behind", async () => {
  const project = start({ empty: "" });
  const agent = await agentIn(project);
  await agent.turn(move("empty", "blank"), move("old.txt", "new.txt"), write("old.txt", "See new.txt\n"));
  const { stdout } = await project.run(["diff", "--stat"]);
  expect(
    stdout
      .trim()
      .split(/ *\n/)
      .map((line) => line.replace(/ +/g, " ")),
  ).toEqual(["moved empty → blank +0 -0", "created old.txt +1 -0", "moved old.txt → new.txt +0 -0"]);
  const files = await agent.files({ path: "old.txt" });
  await agent.undo({ path: "old.txt", hunk: files[0].hunks[0].id });
  expect(textsOf(project, "old.txt", "new.txt")).toEqual([false, OLD]);
  await agent.redo();
  project.write({ "new.txt": `${OLD}mine\n` });
  await agent.undo();
  expect(textsOf(project, "old.txt", "new.txt")).toEqual([`${OLD}mine\n`, false]);
});
