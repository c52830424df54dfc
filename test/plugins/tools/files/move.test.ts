import fs from "node:fs";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const posix = process.platform !== "win32";

test.runIf(posix)("a folder moves with its modes and links, and undo and redo take it back and forth", async () => {
  const project = tempProject({ "bin/run.sh": "echo 1\n", "bin/deep/data.bin": Buffer.from([0, 255]) });
  fs.chmodSync(project.path("bin/run.sh"), 0o751);
  fs.symlinkSync("run.sh", project.path("bin/link"));
  const stateOf = (folder) => [
    fs.statSync(project.path(`${folder}/run.sh`)).mode & 0o777,
    fs.readlinkSync(project.path(`${folder}/link`)),
    project.bytes(`${folder}/deep/data.bin`),
  ];
  const state = stateOf("bin");
  const model = await scriptedModel([call("move_file", { from: "bin/", to: "tools/new" })]);
  await project.run(["-y", "Go"], { model });
  expect(model.lastToolResult()).toContain("Moved bin to tools/new (3 files)");
  expect([stateOf("tools/new"), project.has("bin")]).toEqual([state, false]);
  expect((await project.run(["undo"])).status).toBe(0);
  expect([stateOf("bin"), project.has("tools/new")]).toEqual([state, false]);
  expect((await project.run(["redo"])).status).toBe(0);
  expect([stateOf("tools/new"), project.has("bin/run.sh")]).toEqual([state, false]);
});

test("a file that was read counts as read under its new name, also in another letter case", async () => {
  const project = tempProject({ "a.txt": "one\n", "b.txt": "two\n" });
  const use = await toolCaller(project);
  for (const path of ["a.txt", "b.txt"]) await use("read_file", { path });
  await use("move_file", { from: "a.txt", to: "A.txt" });
  project.write({ "b.txt": "the user's\n" });
  await use("move_file", { from: "b.txt", to: "sub/" });
  expect(fs.readdirSync(project.root).sort()).toEqual(["A.txt", "sub"]);
  expect((await use("write_file", { path: "A.txt", content: "x\n" })).text).toBe("Overwrote A.txt (1 line).");
  expect((await use("write_file", { path: "sub/b.txt", content: "x\n" })).text).toMatch(/changed since you read it/);
});

test("a move that would overwrite, expose or lose something is refused", async () => {
  const many = Object.fromEntries(Array.from({ length: 501 }, (_, at) => [`many/${at}`, ""]));
  const project = tempProject({ "a.txt": "a", "b.txt": "b", "app/.env": "K=1", "app/x": "", "lib/y": "", ...many });
  const use = await toolCaller(project);
  for (const [from, to, reason] of [
    ["a.txt", "b.txt", /already exists/],
    ["a.txt", "lib", /whole new path/],
    ["a.txt", "./a.txt", /the same/],
    ["a.tx", "c.txt", /Did you mean a\.txt/],
    ["a.txt", "../a.txt", /denied/],
    ["app/.env", "open.txt", /denied/],
    ["app", "other", /protected file/],
    ["a.txt", "b.txt/x", /b\.txt is a file, not a folder/],
    ["lib", "lib/inner", /inside it/],
    ["many", "more", /at most 500 files/],
  ])
    expect((await use("move_file", { from, to })).text).toMatch(reason);
  expect(fs.readdirSync(project.root).sort()).toEqual(["a.txt", "app", "b.txt", "lib", "many"]);
});

test("rules and hooks for writing and deleting apply to a move", async () => {
  const hook = "on: before-tool\nmatch: { tools: [edit_file, write_file], paths: [lock.json] }\naction: block\n";
  const project = tempProject({ "a.txt": "a" }, { home: { "hooks/lock.yaml": hook } });
  const move = async (to, overrides?) =>
    (await (await toolCaller(project, { overrides }))("move_file", { from: "a.txt", to })).text;
  expect(await move("lock.json")).toMatch(/hook "lock" blocked/);
  expect(await move("b.txt", { disabledTools: ["delete_file"] })).toMatch(/denied.*delete_file/);
  expect(await move("b.txt", { permissions: { deny: ["write_file"] } })).toMatch(/denied/);
  expect(await move("b.txt")).toMatch(/^Moved/);
});

test("a name that looks like one existing name means that file, in every file tool", async () => {
  const [shot, folder] = ["Shot 9.41\u202fAM.txt", "cafe\u0301 \u2013 Bob\u2019s"];
  const project = tempProject({ [`${folder}/${shot}`]: "a\n", "x\u00a0y": "", "x\u202fy": "", "d\u0430ta.txt": "" });
  const use = await toolCaller(project);
  const path = "caf\u00e9 - Bob's/Shot 9.41 AM.txt";
  expect((await use("read_file", { path })).text).toBe("1\ta");
  expect((await use("list_directory", { path: "caf\u00e9 - Bob's" })).text).toBe(shot);
  expect((await use("write_file", { path, content: "b\n" })).text).toMatch(/^Overwrote.*u202fAM.*only looks like/);
  await use("edit_file", { path, old_string: "b", new_string: "c" });
  expect(project.read(`${folder}/${shot}`)).toBe("c\n");
  await use("move_file", { from: path, to: path });
  expect(fs.readdirSync(project.path(folder))).toEqual(["Shot 9.41 AM.txt"]);
  await use("delete_file", { path });
  expect(fs.readdirSync(project.path(folder))).toEqual([]);
  expect((await use("read_file", { path: "x y" })).text).toContain(String.raw`"x\u00a0y", "x\u202fy"`);
  expect((await use("read_file", { path: "data.txt" })).text).toContain(String.raw`Did you mean "d\u0430ta.txt"?`);
});

test("a new name that looks like another makes a new file, and a deletion says which name it used", async () => {
  const project = tempProject({ "a\u2013b.md": "old\n", "c-d.md": "old\n", "it's.md": "" });
  const use = await toolCaller(project);
  await use("read_file", { path: "a\u2013b.md" });
  expect((await use("write_file", { path: "a-b.md", content: "new\n" })).text).toMatch(/^Created.*u2013b.*not changed/);
  const input = "*** Begin Patch\n*** Add File: c\u2013d.md\n+new\n*** End Patch";
  await use("apply_patch", { input });
  const names = ["a\u2013b.md", "c-d.md", "a-b.md", "c\u2013d.md"];
  expect(names.map((name) => project.read(name))).toEqual(["old\n", "old\n", "new\n", "new\n"]);
  expect((await use("delete_file", { path: "it\u2019s.md" })).text).toMatch(/^Deleted it's.md.*only looks like.*u2019/);
});

test("a file too large to read is moved, and undo brings it back", async () => {
  const project = tempProject({ "big.bin": Buffer.alloc(11 * 2 ** 20) });
  const model = await scriptedModel([call("move_file", { from: "big.bin", to: "data/" })]);
  await project.run(["-y", "Go"], { model });
  expect(model.lastToolResult()).toMatch(/^Moved big.bin to data\/big.bin/);
  await project.run(["undo"]);
  expect([project.has("big.bin"), project.has("data/big.bin")]).toEqual([true, false]);
});

test("a move says which files git no longer ignores", async () => {
  const files = { ".gitignore": "/cfg/local.json\n*.log\n", "cfg/local.json": "1", "cfg/a.log": "2", "cfg/b": "3" };
  const use = await toolCaller(tempProject(files, { git: true }));
  expect((await use("move_file", { from: "cfg", to: "config" })).text).toContain(
    "no longer ignores config/local.json. ",
  );
  expect((await use("move_file", { from: "config", to: "conf" })).text).not.toContain("ignores");
});

test.each([
  [call("move_file", { from: "a", to: "c" }), "Moving this file needs your approval."],
  [
    call("apply_patch", {
      input: "*** Begin Patch\n*** Update File: a\n*** Move to: c\n*** Delete File: b\n*** End Patch",
    }),
    "These changes to 2 files need your approval. They delete 1 of the files.",
  ],
])("an approval's reason describes the whole call (%#)", async (step, reason) => {
  const project = tempProject({ a: "1\n", b: "2\n" });
  const { stderr } = await project.run(["Go"], { model: await scriptedModel([step]) });
  expect(stderr).toContain(reason);
});
