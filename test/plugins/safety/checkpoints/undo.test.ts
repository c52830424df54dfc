import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compare } from "../../../../plugins/safety/checkpoints/attribution.ts";
import { call, say, scriptedModel, together } from "../../../support/model-server.ts";
import { needs } from "../../../support/programs.ts";
import { tempProject } from "../../../support/project.ts";
import { agentIn, edit, numbered, pausingCommand, sh, treeOf, write } from "./agent.ts";

const yes = { confirm: async () => true };

/** Undo must restore the tree exactly, and redo the agent's. */
async function expectRoundTrip(project, ...steps) {
  const agent = await agentIn(project);
  const before = treeOf(project.root);
  await agent.turn(...steps);
  const after = treeOf(project.root);
  expect(after).not.toEqual(before);
  const git = treeOf(project.root, { git: true });
  expect((await agent.undo(yes)).left).toEqual([]);
  expect(treeOf(project.root)).toEqual(before);
  expect((await agent.redo()).left).toEqual([]);
  const filesOf = (tree) => Object.entries(tree).filter(([, value]) => value !== "folder");
  expect(filesOf(treeOf(project.root))).toEqual(filesOf(after));
  expect(treeOf(project.root, { git: true })).toEqual(git);
}

describe.each([true, false])("in a repository: %s", (git) => {
  test("edits, and whatever a command creates, changes, moves and deletes, are undone and redone", async () => {
    const odd = ['sp ace "q".txt', "-dash", "new\nline", "ünï[1]*.txt", "__proto__", ":colon"];
    const project = tempProject(
      {
        "a.txt": "one\n",
        "src/moved.js": "moved\n",
        "gone/deep/x": "x\n",
        swap: "a file\n",
        "run.sh": "echo\n",
        "image.bin": Buffer.from([0, 255, 1, 13, 10]),
        ...Object.fromEntries(odd.map((name) => [`odd/${name}`, name])),
      },
      { git },
    );
    fs.symlinkSync("a.txt", project.path("link"));
    project.write({ "a.txt": "one\nthe user's\n", untracked: "mine\n" });
    fs.chmodSync(project.path("untracked"), 0o600);

    await expectRoundTrip(
      project,
      edit("a.txt", "one", "two"),
      write("new/folder/file.txt", "new\n"),
      sh("mv src lib; rm -r gone odd untracked swap; mkdir swap; echo in > swap/in; chmod +x run.sh"),
      sh("printf '\\0' >> image.bin; ln -sf run.sh link; ln -s nowhere dangling; echo more >> a.txt"),
      call("delete_file", { path: "link" }),
    );
  });

  test("the user's earlier and later edits in the same file survive; a conflict is reported and skipped", async () => {
    const project = tempProject({ "a.txt": numbered(9), "b.txt": numbered(3) }, { git });
    const change = (path, from, to) => project.write({ [path]: project.read(path).replace(from, to) });
    change("a.txt", "line 1.", "earlier");
    const agent = await agentIn(project);
    await agent.turn(
      sh("sed -i.bak 's/line 5/agent/' a.txt; rm a.txt.bak"),
      edit("b.txt", "line 2.", "agent"),
      write("c.txt", "agent\n"),
    );
    change("a.txt", "line 6.", "later");
    change("b.txt", "agent", "agent and user");
    change("c.txt", "agent", "agent\nuser");
    const report = await agent.undo();
    expect(project.read("a.txt")).toBe(numbered(9).replace("line 1.", "earlier").replace("line 6.", "later"));
    expect(report.restored).toEqual(["a.txt"]);
    expect(report.left.map(({ path }) => path)).toEqual(["b.txt", "c.txt"]);
    expect([project.read("b.txt"), project.read("c.txt")]).toEqual([
      "line 1.\nagent and user\nline 3.\n",
      "agent\nuser\n",
    ]);
  });

  test("a nested repository's files come back, even once it is deleted, and no .git is written", async () => {
    const project = tempProject({ "top.txt": "top\n" }, { git });
    project.write({ "sub/in.txt": "in\n", "sub/other.txt": "other\n" });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "Sub"],
    ])
      project.git("-C", "sub", ...args);
    const untouched = treeOf(project.root, { git: true });
    const agent = await agentIn(project);
    await agent.turn(sh("echo changed > sub/in.txt; echo changed > top.txt"));
    await agent.undo();
    expect(treeOf(project.root, { git: true })).toEqual(untouched);
    expect(project.git("-C", "sub", "status", "--porcelain")).toBe("");
    await agent.turn(sh("git clone -q sub copy; rm -rf sub"));
    expect((await agent.undo(yes)).notCovered.join("\n")).toMatch(/^copy\/.git .* stays.*\nsub\/.git .* history/);
    expect([project.read("sub/in.txt"), project.read("sub/other.txt")]).toEqual(["in\n", "other\n"]);
  });

  test("ignored and large files are named or mentioned, and one that is no longer ignored is never deleted", async () => {
    const project = tempProject({ ".gitignore": "*.log\n", big: "x".repeat(2000) }, { git });
    project.write({ "mine.log": "precious\n" });

    const agent = await agentIn(project, { checkpointMaxFileBytes: 1000 });
    await agent.turn(sh(": > .gitignore; echo y >> big"));
    const { restored, notCovered } = await agent.undo();
    expect(restored).toEqual([".gitignore"]);
    expect(project.read("mine.log")).toBe("precious\n");
    expect(notCovered.join("\n")).toMatch(/big was not recorded: it is larger than checkpointMaxFileBytes/);
    expect(notCovered.join("\n")).toMatch(/ignored files.*outside this folder/);
  });
});

describe("git's own state", () => {
  test.each([
    "echo new > a.txt; git commit -qam Agent",
    "git stash -q -u",
    "git checkout -q -f other",
    "git reset -q --hard; git clean -qfd",
  ])("%s", async (command) => {
    const project = tempProject({ "a.txt": "a\n", "b.txt": "b\n" }, { git: true });
    project.git("checkout", "-qb", "other");
    project.write({ "a.txt": "other\n", "only-other": "x\n" });
    project.git("add", ".");
    project.git("commit", "-qm", "Other");
    project.git("checkout", "-q", "main");
    project.write({ "b.txt": "staged\n", untracked: "mine\n" });
    project.git("add", "b.txt");
    await expectRoundTrip(project, sh(command));
  });

  test("files in Git LFS come back as their content", async () => {
    const project = tempProject({}, { git: true });
    needs("git-lfs");
    project.git("lfs", "install");
    project.write({ ".gitattributes": "*.psd filter=lfs -text\n", "a é.psd": "pixels", "b.psd": "more" });
    project.git("add", ".");
    project.git("commit", "-qm", "Art");
    await expectRoundTrip(project, sh("echo x >> a*.psd; rm b.psd"));
  });

  test("autocrlf, filters and assume-unchanged restore the exact bytes, and no configured program runs", async () => {
    const project = tempProject({}, { git: true });
    const marker = join(project.userFolder, "ran");
    project.git("config", "core.autocrlf", "true");
    project.git("config", "filter.pointer.clean", `touch '${marker}'; git hash-object --stdin`);
    project.write({
      ".gitattributes": "*.psd filter=pointer\n",
      crlf: "a\r\nb\r\n",
      lf: "a\nb\n",
      "art.psd": "pixels",
      local: "committed",
    });
    project.git("-c", "core.safecrlf=false", "add", ".");
    project.git("commit", "-qm", "More");
    project.git("update-index", "--assume-unchanged", "local");
    project.git("config", "core.fsmonitor", `touch '${marker}'`);
    project.write({ local: "my settings" });
    fs.rmSync(marker);
    await expectRoundTrip(project, sh("for f in crlf lf art.psd local; do echo x > $f; done"));
    expect(fs.existsSync(marker)).toBe(false);
  });

  test.each([
    ["a linked worktree", (project) => (project.git("worktree", "add", "-q", "../linked"), "../linked/pkg")],
    ["a folder inside a repository", () => "pkg"],
    [
      "a folder that its repository ignores",
      (project) => (project.write({ ".gitignore": "out/\n", "out/a.txt": "a\n" }), "out"),
    ],
    ["a split index", (project) => (project.git("update-index", "--split-index"), "pkg")],
  ])("%s", async (_name, prepare) => {
    const project = tempProject({ "pkg/a.txt": "a\n", "top.txt": "top\n" }, { git: true });
    const root = project.path(prepare(project));
    const { host, model } = await agentIn(project);
    const workspace = await host.openWorkspace(root, { flags: { approvalMode: "open" } });
    const session = (await workspace.get("sessions")).create();
    model.add(sh("echo x > a.txt; echo y > new.txt"));
    await session.send({ kind: "prompt", text: "Go" });
    expect((await (await workspace.get("changes")).undo(session)).restored).toEqual(["a.txt", "new.txt"]);
    expect(fs.readFileSync(join(root, "a.txt"), "utf8")).toBe("a\n");
  });
});

describe("choosing", () => {
  test("by step, by file and by hunk, and turn after turn", async () => {
    const project = tempProject({ "a.txt": numbered(30), "b.txt": "b\n" });
    const agent = await agentIn(project);
    await agent.turn(edit("a.txt", "line 2.", "top"), edit("a.txt", "line 28.", "bottom"), edit("b.txt", "b", "B"));
    await agent.turn(write("c.txt", "c\n"));
    await agent.turn();
    expect((await agent.undo()).subject).toBe("turn 2");
    expect((await agent.undo({ step: "last" })).restored).toEqual(["b.txt"]);
    const [file] = await agent.files();
    expect(file).toMatchObject({ path: "a.txt", status: "modified", added: 2, removed: 2 });
    await agent.undo({ path: "a.txt", hunk: file.hunks[0].id });
    expect(project.read("a.txt")).toBe(numbered(30).replace("line 28.", "bottom"));
    expect((await agent.files())[0].hunks).toHaveLength(1);
    await expect(agent.undo({ path: "a.txt", hunk: file.hunks[0].id })).rejects.toThrow(/no hunk/);
    await agent.undo({ step: 1, onward: true });
    expect(project.read("a.txt")).toBe(numbered(30));
    await expect(agent.undo()).rejects.toThrow(/nothing to undo/);
    await agent.redo({ path: "c.txt" });
    expect([project.has("c.txt"), project.read("b.txt")]).toEqual([true, "b\n"]);
    for (let left = 3; left--;) await agent.redo();
    expect(project.read("a.txt") + project.read("b.txt")).toBe(
      `${numbered(30).replace("line 2.", "top").replace("line 28.", "bottom")}B\n`,
    );
    await expect(agent.redo()).rejects.toThrow(/nothing to redo/);
  });

  test("without a rewind the model is told; with one the turn is gone until it is redone", async () => {
    const project = tempProject();
    const agent = await agentIn(project);
    const sent = () => JSON.stringify(agent.model.requests.at(-1).messages);
    await agent.turn(write("first.txt", "1"));
    await agent.undo();
    expect(agent.session.state().resumable).toBe(false);
    await agent.turn(write("second.txt", "2"));
    expect(sent()).toContain("undid your changes to: first.txt");
    expect(await agent.undo({ rewind: true })).toMatchObject({
      restored: ["second.txt"],
      rewound: true,
      prompt: "Task 2",
    });
    expect(await agent.redo()).toMatchObject({ restored: ["second.txt"], rewound: true });
    await agent.turn(write("kept.txt", "3"), together(write("x.txt", "x"), write("y.txt", "y")));
    expect(sent()).toContain("second.txt");
    expect((await agent.undo({ step: "last", rewind: true })).restored).toEqual(["x.txt", "y.txt"]);
    await agent.turn();
    expect(sent()).toContain("kept.txt");
    expect(sent()).not.toContain("x.txt");
  });
});

test("commands that follow each other at once stay separate steps, and one can be rewound to", async () => {
  const project = tempProject({ "a.txt": "0\n" }, { git: true });
  const agent = await agentIn(project);
  await agent.turn(
    sh("echo 1 >> a.txt; git commit -qam One"),
    sh("echo 2 >> a.txt"),
    sh("echo 3 >> a.txt"),
    edit("a.txt", "3", "three"),
  );
  expect(project.events().at(-1).type).toBe("run-end");
  await agent.undo({ step: 2, rewind: true });
  expect(project.read("a.txt")).toBe("0\n1\n");
  await agent.turn();
  expect(agent.model.toolResults()).toHaveLength(1);
});

describe("whose change it is", () => {
  test("the editor's saves and another thread's edits during a command are left out", async () => {
    const project = tempProject({ "shared.txt": numbered(9), "saved.txt": "old\n" }, { git: true });
    const agent = await agentIn(project);
    const command = pausingCommand(project, "echo x > made.txt", "echo appended >> shared.txt");
    agent.model.add(command.step, edit("shared.txt", "line 1.", "other thread"), say("Other done."));
    const turn = agent.turn();
    await command.reached();
    project.write({ "saved.txt": "saved\n" });
    agent.changes.userSaved(project.path("saved.txt"), project.bytes("saved.txt"));
    expect((await project.run(["-y", "Other task"], { model: agent.model })).status).toBe(0);
    command.go();
    await turn;
    expect((await agent.undo(yes)).restored).toEqual(["made.txt", "shared.txt"]);
    expect(project.read("saved.txt")).toBe("saved\n");
    expect(project.read("shared.txt")).toBe(numbered(9).replace("line 1.", "other thread"));
  });

  test("an unnamed change during a long command is undone only after a yes", async () => {
    const project = tempProject({ "notes.txt": "old\n" });
    const agent = await agentIn(project);
    const command = pausingCommand(project, "echo x > made.txt; echo Wrote made.txt", "");
    await agent.turn(write("earlier.txt", "1"));
    const turn = agent.turn(command.step);
    await command.reached();
    project.write({ "notes.txt": "typed in vim\n" });
    agent.clock.skip(1100);
    command.go();
    await turn;
    expect(await agent.undo()).toMatchObject({ restored: ["made.txt"], left: [{ path: "notes.txt" }] });
    await agent.undo({ confirm: async () => false });
    expect((await agent.undo()).restored).toEqual(["earlier.txt"]);
    expect(project.read("notes.txt")).toBe("typed in vim\n");
    await agent.undo({ turn: 2, ...yes });
    expect(project.read("notes.txt")).toBe("old\n");
  });

  test("a plugin's tool, a hook after an edit, and a subagent all count for the turn", async () => {
    const project = tempProject(
      { "a.txt": "a\n" },
      {
        home: {
          "plugins/more/plugin.yaml": {
            id: "more",
            apiVersion: 1,
            main: "index.cjs",
            requires: ["changes", "sessions"],
            contributes: {
              tools: ["scribble", "delegate"].map((name) => ({ name, description: name, input: { type: "object" } })),
              toolStages: [{ name: "format", effects: ["file.write"] }],
            },
          },
          "plugins/more/index.cjs": `const fs = require("node:fs");
            exports.activate = (context) => {
              const { root } = context.get("workspace");
              const tool = (execute) => ({ prepare: () => ({ title: "Tool", effects: [], execute }) });
              context.bind("tools", "scribble", tool(async () => (fs.writeFileSync(root + "/scribble", "s"), { text: "ok" })));
              context.bind("tools", "delegate", tool(async ({ run }) => ({
                text: (await context.get("sessions").create({ parent: run }).send({ kind: "prompt", text: "Sub" })).status,
              })));
              context.bind("toolStages", "format", async (call, { run }, next) => {
                const result = await next();
                await context.get("changes").track(run, async () => fs.appendFileSync(call.effects[0].path, "formatted\\n"));
                return result;
              });
            };`,
        },
      },
    );
    await expectRoundTrip(
      project,
      edit("a.txt", "a", "b"),
      call("scribble"),
      call("delegate"),
      write("sub.txt", "sub\n"),
      sh("echo x >> a.txt"),
      say("Sub done."),
    );
    expect([project.read("a.txt"), project.read("sub.txt")]).toEqual(["b\nformatted\nx\n", "sub\nformatted\n"]);
  });

  test("an edit that fails is no change", async () => {
    const project = tempProject({ blocked: "a file\n" });
    const agent = await agentIn(project);
    await agent.turn(write("blocked/child.txt", "x"));
    expect(await agent.files()).toEqual([]);
  });
});

describe("limits", () => {
  test("a moved file stays unless it can go back", async () => {
    const project = tempProject({ "a.txt": "precious\n" });
    const agent = await agentIn(project);
    await agent.turn(sh("mv a.txt b.txt"), sh("mv b.txt c.txt"));
    project.write({ "a.txt": "another\n" });
    expect((await agent.undo({ path: "c.txt" })).restored).toEqual([]);
    expect((await agent.undo()).left.map(({ path }) => path)).toEqual(["a.txt", "b.txt", "c.txt"]);
    expect(project.read("c.txt")).toBe("precious\n");
  });

  test("undo says what a later turn did that was not recorded", async () => {
    const project = tempProject({ big: "x".repeat(2000) });
    const agent = await agentIn(project, { checkpointMaxFileBytes: 1000 });
    await agent.turn(write("a.txt", "a"));
    await agent.turn(sh("rm big"));
    expect(await agent.undo()).toMatchObject({
      subject: "turn 1",
      notCovered: [expect.stringMatching(/^big was not/), expect.any(String)],
    });
  });

  test("a home folder gets no checkpoint, and the user is told then and at undo time", async () => {
    const project = tempProject();
    const { model } = await agentIn(project);
    model.add(sh("echo x > made.txt"));
    const inHome = ["-d", project.userFolder];
    expect((await project.run([...inHome, "-y", "Go"], { model })).stderr).toMatch(/cannot be undone.*home or root/);
    expect((await project.run([...inHome, "undo"])).stderr).toMatch(/was not recorded.*home or root/);
    expect(fs.existsSync(join(project.home, "checkpoints/v1/blobs"))).toBe(false);
  });

  test("storage stays under its limit, and files whose copies were deleted are reported", async () => {
    const project = tempProject({ "old.txt": "first\n" });
    const agent = await agentIn(project, { checkpointStorageBytes: 100_000 });
    await agent.turn(edit("old.txt", "first", "second"));
    await agent.turn(...Array.from({ length: 8 }, (_, n) => write(`${n}.txt`, `${n}\n`.repeat(10_000))));
    const blobs = join(project.home, "checkpoints/v1/blobs");
    expect(
      fs.readdirSync(blobs).reduce((sum, name) => sum + fs.statSync(join(blobs, name)).size, 0),
    ).toBeLessThanOrEqual(100_000);
    expect((await agent.undo({ turn: 1 })).left).toEqual([
      { path: "old.txt", reason: expect.stringMatching(/checkpointStorageBytes/) },
    ]);
    expect(project.read("old.txt")).toBe("second\n");
  });

  test("undo writes nothing through a folder that has become a link", async () => {
    const project = tempProject({ "src/a.txt": "a\n" });
    const agent = await agentIn(project);
    await agent.turn(sh("rm -r src"));
    fs.symlinkSync(project.userFolder, project.path("src"));
    expect((await agent.undo(yes)).left).toEqual([
      { path: "src/a.txt", reason: "one of its parent folders is now a symbolic link" },
    ]);
    expect(fs.existsSync(join(project.userFolder, "a.txt"))).toBe(false);
  });

  test("what a command changed before a kill can be undone, nested repository included", async () => {
    const project = tempProject({ "sub/a.txt": "a\n" });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "Sub"],
    ])
      project.git("-C", "sub", ...args);
    const { model } = await agentIn(project);
    const command = pausingCommand(project, "echo x > sub/a.txt", "");
    model.add(command.step);
    const run = project.start(["-y", "Go"], { model });
    await command.reached();
    run.child.kill("SIGKILL");
    command.go();
    await run.done;
    expect(await project.run(["undo"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/stopped during the command[^]*Add -y/),
    });
    expect((await project.run(["undo", "-y"])).status).toBe(0);
    expect(project.git("-C", "sub", "status", "--porcelain")).toBe("");
  });
});

test("launching and reading load no checkpoint code; the first edit does", async () => {
  const model = await scriptedModel([call("read_file", { path: "a.txt" }), say("Read."), edit("a.txt", "a", "b")]);
  const { workspace } = await tempProject({ "a.txt": "a\n" }).open({ model, flags: { approvalMode: "open" } });
  const session = (await workspace.get("sessions")).create();
  for (const state of ["ready", "active"]) {
    await session.send({ kind: "prompt", text: "Go" });
    expect(workspace.plugins().find(({ id }) => id === "checkpoints").state).toBe(state);
  }
});

test("where birth times can be set back, as on macOS, an old file that has just arrived needs confirmation", () => {
  const seen = (path, arrivedAt) => ({ path, signature: "s", version: { hash: path }, bornAt: 1, arrivedAt });
  const { files, uncovered } = compare(
    [],
    [seen("unpacked", 6000), seen("ignored", 10), seen("moved", undefined)],
    5000,
  );
  expect(files).toMatchObject([{ path: "unpacked", doubt: expect.stringContaining("unpacked") }]);
  expect(uncovered.map(({ path }) => path)).toEqual(["ignored", "moved"]);
});
