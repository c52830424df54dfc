import fs from "node:fs";
import { expect, test } from "vitest";
import { scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { agentIn, edit, numbered, sh, write } from "../checkpoints/agent.ts";

test("history, diff, revert, undo and redo in a folder with no repository", async () => {
  const project = tempProject({ "a.txt": numbered(20) });
  const model = await scriptedModel([
    edit("a.txt", "line 1.", "top"),
    edit("a.txt", "line 20.", "bottom"),
    sh("echo new > b.txt"),
  ]);
  const out = async (...args) => (await project.run(args)).stdout;
  expect(await project.run(["undo"])).toMatchObject({ status: 2, stderr: expect.stringContaining("no threads yet") });
  await project.run(["-y", "Change things"], { model });
  expect(await out("history")).toMatch(
    /^Turn 1: Change things\n {2}Step 1: Edit a.txt\n {4}a.txt\n[^]*Step 3: Run echo new > b.txt\n {4}b.txt\n$/,
  );
  expect(await out("diff", "--stat")).toBe("modified  a.txt  +2 -2\ncreated   b.txt  +1 -0\n");
  const diff = await out("diff");
  fs.writeFileSync(project.path("../turn.patch"), diff);
  project.git("apply", "--reverse", "--check", "../turn.patch");

  await out("undo", "--file", "./a.txt", "--hunk", /hunk (\w+)/.exec(diff)[1]);
  expect(project.read("a.txt")).toBe(numbered(20).replace("line 20.", "bottom"));
  expect(await out("revert", "a.txt")).toMatch(/^Undid a.txt in the thread:\n {2}a.txt\n/);
  expect(await out("undo")).toMatch(/^Undid turn 1:\n {2}b.txt\nCannot be undone:\n {2}The agent ran commands/);
  expect([project.read("a.txt"), project.has("b.txt")]).toEqual([numbered(20), false]);
  expect(JSON.parse(await out("redo", "--json"))).toMatchObject({ restored: ["b.txt"], left: [] });

  project.write({ "b.txt": "mine\n" });
  expect(await project.run(["undo"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Skipped:\n {2}b.txt: /),
  });
  for (const args of [
    ["undo", "--turn", "9"],
    ["diff", "--step", "x"],
    ["undo", "--rewind", "--file", "a.txt"],
  ])
    expect((await project.run(args)).status).toBe(2);
  expect((await project.run(["stage"])).stderr).toMatch(/not in a git repository/);
});

test("--pending shows, keeps and undoes what waits for review, from all turns", async () => {
  const project = tempProject({ "a.txt": numbered(20) });
  const out = async (...args) => (await project.run(args)).stdout;
  await project.run(["-y", "One"], { model: await scriptedModel([edit("a.txt", "line 1.", "top")]) });
  await project.run(["-y", "--continue", "Two"], { model: await scriptedModel([edit("a.txt", "line 20.", "bottom")]) });
  expect(await out("diff", "--pending", "--stat")).toBe("modified  a.txt  +2 -2\n");
  const [, hunk] = /hunk (\w+)/.exec(await out("diff", "--pending"));
  expect(await out("keep", "--pending", "--hunk", hunk)).toBe(`Kept hunk ${hunk} of a.txt.\n`);
  expect(await out("undo", "--pending")).toBe("Undid the pending changes:\n  a.txt\n");
  expect(project.read("a.txt")).toBe(numbered(20).replace("line 1.", "top"));
  expect(await out("diff", "--pending")).toBe("No changes are waiting for review.\n");
  expect((await project.run(["undo", "--pending", "--turn", "1"])).status).toBe(2);
});

test.runIf(hasTerminal)("Ctrl+C at the question about the user's work undoes nothing", async () => {
  const project = tempProject({ "a.txt": numbered(3) });
  const model = await scriptedModel([edit("a.txt", "line 1.", "top"), write("b.txt", "b\n")]);
  await project.run(["-y", "One"], { model });
  project.write({ "a.txt": project.read("a.txt").replace("top", "my top") });
  const terminal = openTerminal(project, ["undo", "--pending"]);
  await terminal.sees("[y/N]");
  terminal.press("C-c");
  await terminal.sees("exit=");
  expect([project.has("b.txt"), project.events("undo")]).toEqual([true, []]);
});

test("the action for a skipped only copy undoes that file", async () => {
  const project = tempProject({ ".gitignore": "*.log\n", "app.log": "precious\n" }, { git: true });
  await project.run(["-y", "Go"], { model: await scriptedModel([sh("gzip app.log")]) });
  const { actions } = JSON.parse((await project.run(["undo", "-y", "--json"])).stdout);
  expect(project.has("app.log.gz")).toBe(true);
  expect((await project.run([...actions[0].command, "-y"])).status).toBe(0);
  expect(project.has("app.log.gz")).toBe(false);
});

test("commit takes the task's files alone, turn after turn", async () => {
  const project = tempProject(
    { "a.txt": "a\n", "gone.txt": "x\n", "mine.txt": "m\n", ".gitignore": "*.log\n" },
    { git: true },
  );
  project.write({ "mine.txt": "unstaged\n" });
  const agent = await agentIn(project);
  await agent.turn(
    edit("a.txt", "a", "b"),
    sh("git rm -q gone.txt"),
    write("new *.txt", "n\n"),
    write("ignored.log", "x"),
  );
  expect((await project.run(["commit", "--message", "First"])).stdout).toMatch(/^Committed \w+: First/);
  expect(project.git("show", "--name-status", "--format=")).toBe("M\ta.txt\nD\tgone.txt\nA\tnew *.txt\n");
  await agent.turn(edit("a.txt", "b", "c"));
  await project.run(["stage"]);
  expect(project.git("status", "--porcelain")).toBe("M  a.txt\n M mine.txt\n");
  await project.run(["commit"]);
  expect(project.git("log", "-1", "--format=%s")).toBe("Update a.txt\n");
  expect((await project.run(["commit"])).stderr).toMatch(/no uncommitted changes/);
});

const change = (project, from) => project.write({ "a.txt": project.read("a.txt").replace(from, "mine") });
test.each([
  ["earlier changes", (project) => change(project, "line 1."), () => {}, /before or after the task: a.txt/],
  ["later changes", () => {}, (project) => change(project, "line 1."), /before or after the task: a.txt/],
  [
    "changes that are only in the index",
    (project) => (change(project, "line 1."), project.git("add", "a.txt"), project.write({ "a.txt": numbered(9) })),
    () => {},
    /before or after the task: a.txt/,
  ],
  [
    "unrelated staged files",
    (project) => (project.write({ "b.txt": "b\n" }), project.git("add", "b.txt")),
    () => {},
    /already staged: b.txt/,
  ],
])("stage and commit are refused over %s", async (_name, before, after, why) => {
  const project = tempProject({ "a.txt": numbered(9) }, { git: true });
  before(project);
  const agent = await agentIn(project);
  await agent.turn(edit("a.txt", "line 8.", "agent"));
  after(project);
  const state = () => project.git("ls-files", "--stage") + project.git("rev-parse", "HEAD");
  const earlier = state();
  await expect(agent.changes.stage(agent.session.thread)).rejects.toThrow(why);
  await expect(agent.changes.commit(agent.session.thread, "Task")).rejects.toThrow(why);
  expect(state()).toBe(earlier);
});

test("commit does not skip the task's files in a nested repository", async () => {
  const project = tempProject({}, { git: true });
  project.git("init", "-q", "lib");
  const agent = await agentIn(project);
  await agent.turn(write("top.txt", "1"), write("lib/src/in.txt", "2"));
  await expect(agent.changes.commit(agent.session.thread, "Task")).rejects.toThrow(/repository: lib\/src\/in.txt/);
  expect(await agent.changes.stage(agent.session.thread, { path: "top.txt" })).toEqual(["top.txt"]);
});

test("the undo history offers turns and steps, and goes back to the one picked", async () => {
  const project = tempProject();
  const agent = await agentIn(project);
  await agent.turn(write("one.txt", "1"));
  await agent.turn(write("two.txt", "2"));
  await agent.changes.keep(agent.session);
  expect(await agent.files()).toMatchObject([{ path: "two.txt", kept: true }]);
  const dialogs = {
    interactive: true,
    pick: async (_question, choices) => choices.find(({ label }) => /^Turn 1|and conversation/.test(label)).value,
  };
  const input = {
    workspace: agent.workspace,
    session: async () => agent.session,
    dialogs,
    signal: new AbortController().signal,
  };
  await (await agent.workspace.get("commands")).runSlash("/rewind", input);
  expect(fs.readdirSync(project.root)).toEqual([]);
  expect(agent.changes.history(agent.session.thread).map(({ rewound }) => rewound)).toEqual([true, true]);
});
