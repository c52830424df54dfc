// Undo never deletes the only copy, never takes the user's work, and never claims what it did not do.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { agentIn, edit, numbered, pausingCommand, sh, treeOf, write } from "./agent.ts";

const yes = { confirm: async () => true };
const PRECIOUS = numbered(200, "precious");
const pathsOf = (notes) => notes.map(({ path }) => path);

async function withIgnoredFiles(flags?) {
  const project = tempProject(
    { ".gitignore": "*.log\nlogs/\n", "a.txt": "a\n", "rotate.sh": "gzip app.log\n" },
    { git: true },
  );
  project.write({ "app.log": PRECIOUS, "logs/old/1.txt": numbered(90) });

  return { project, agent: await agentIn(project, flags) };
}

/** On another file system than the project, where the machine has one. */
function fileElsewhere() {
  const folder = fs.mkdtempSync(join(fs.existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "sleepycode-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(join(folder, "in.txt"), PRECIOUS);
  return join(folder, "in.txt").replaceAll("\\", "/");
}

describe("the only copy", () => {
  test.each([
    ["app.log.gz", "gzip app.log"],
    ["app.log.gz", "sh rotate.sh"],
    ["logs.tar", "tar cf logs.tar logs && rm -r logs"],
    ["new.txt", "cat app.log > new.txt; rm app.log"],
    ["new.txt", "sort *.log > new.txt; : > app.log"],
    ["new.txt", "cp app.log new.txt; seq 9999 > app.log"],
    ["a.txt", "cat app.log >> a.txt; rm app.log"],
    ["a.txt", "mv app.log a.txt"],
    ["logs.tar", "tar cf logs.tar logs", "rm -r logs"],
    ["new.txt", "sort app.log > tmp.log; rm app.log", "cat tmp.log > new.txt; rm tmp.log"],
  ])("%s stays, even after a yes: %s", async (copy, ...commands) => {
    const { project, agent } = await withIgnoredFiles();
    await agent.turn(...commands.map(sh), write("other.txt", "other\n"));
    const content = project.bytes(copy);
    expect(await agent.undo(yes)).toMatchObject({
      restored: ["other.txt"],
      left: [{ path: copy, reason: expect.stringContaining("only copy") }],
      actions: [{ command: ["undo", "--turn", "1", `--file=${copy}`] }],
    });
    expect(project.bytes(copy)).toEqual(content);
  });

  test("it is removed only when it is selected and confirmed, and the storage limit never deletes what undo removed", async () => {
    const { project, agent } = await withIgnoredFiles({ checkpointStorageBytes: 50_000 });
    await agent.turn(sh("gzip app.log"));
    const archive = project.bytes("app.log.gz");
    expect((await agent.undo({ path: "app.log.gz" })).restored).toEqual([]);
    expect((await agent.undo({ path: "app.log.gz", ...yes })).restored).toEqual(["app.log.gz"]);
    await agent.turn(...[1, 2, 3, 4].map((n) => write(`${n}.txt`, `${n}\n`.repeat(10_000))));
    expect((await agent.redo()).left).toEqual([]);
    expect(project.bytes("app.log.gz")).toEqual(archive);
  });

  test("a copy is undone while its original is there, and so is what a command's own scratch file became", async () => {
    const { project, agent } = await withIgnoredFiles();
    await agent.turn(
      sh("sleep 0.05; sort app.log > sorted.txt; seq 50 > ../scratch"),
      sh("cat ../scratch > a.txt; rm ../scratch"),
      sh("rm -r logs; echo spelled out > new.txt"),
    );
    expect(await agent.undo(yes)).toMatchObject({ restored: ["sorted.txt", "a.txt", "new.txt"], left: [] });
    expect(project.read("a.txt")).toBe("a\n");
  });

  test("an ignored file that a file tool shortened does not block undoing what a later command makes", async () => {
    const { project, agent } = await withIgnoredFiles();
    await agent.turn(sh("true"), edit("app.log", "precious 7.", ""), sh("seq 9 > new.txt"));
    expect(await agent.undo(yes)).toMatchObject({ restored: ["app.log", "new.txt"], left: [] });
    expect(project.read("app.log")).toBe(PRECIOUS);
  });

  test("a file that is moved in from another file system stays, edited or not", async () => {
    const [one, two, three] = [fileElsewhere(), fileElsewhere(), fileElsewhere()];
    const { project, agent } = await withIgnoredFiles();
    await agent.turn(sh(`mv ${one} one.txt`), sh(`mv '${two}' two.txt; echo more >> two.txt`));
    await agent.undo(yes);
    project.write({ "../fetch.sh": `mv ${three} three.txt` });
    await agent.turn(sh("sh ../fetch.sh"));
    await agent.undo();
    for (const name of ["one.txt", "two.txt", "three.txt"]) expect(project.read(name)).toContain(PRECIOUS);
  });

  test("a file that is un-ignored and rewritten in one command stays", async () => {
    const { project, agent } = await withIgnoredFiles();
    await agent.turn(sh(": > .gitignore; for f in app.log logs/*/*; do sed s/1/one/ $f > t; mv t $f; done"));
    expect((await agent.undo(yes)).restored).toEqual([".gitignore"]);
    expect([project.has("app.log"), project.has("logs/old/1.txt")]).toEqual([true, true]);
  });

  test("the archive of a file over the size limit stays", async () => {
    const project = tempProject({ big: PRECIOUS });
    const agent = await agentIn(project, { checkpointMaxFileBytes: 1000 });
    await agent.turn(sh("gzip big"));
    expect(pathsOf((await agent.undo(yes)).left)).toEqual(["big.gz"]);
  });

  test("an archive stays when its original turns out not to be restorable", async () => {
    const project = tempProject({ "a.txt": PRECIOUS });
    const agent = await agentIn(project);
    await agent.turn(sh("gzip a.txt"));
    fs.rmSync(join(project.home, "checkpoints/v1/blobs"), { recursive: true });
    expect(pathsOf((await agent.undo(yes)).left)).toEqual(["a.txt", "a.txt.gz"]);
    expect(project.has("a.txt.gz")).toBe(true);
  });
});

test("saves from another editor during a long command are undone only after a yes, whatever it mentions", async () => {
  const project = tempProject({ "src/a.ts": "a\n", "src/b.ts": "b\n", "src/c.ts": "c\n" }, { git: true });
  const agent = await agentIn(project);
  const pause = pausingCommand(
    project,
    "",
    "",
    (script) => `echo x > src/c.ts; echo x > out; cat src/b.ts; ${script} src; ls src/*`,
  );
  const turn = agent.turn(pause.step);
  await pause.reached();
  const saved = { "src/a.ts": "mine\n", "src/b.ts": "mine too\n", "src/new.ts": "new\n" };
  project.write(saved);
  agent.clock.skip(1100);
  project.write({ "src/c.ts": (saved["src/c.ts"] = "x\nand mine\n") });
  agent.clock.skip(1100);
  pause.go();
  await turn;
  expect((await agent.undo()).restored).toEqual(["out"]);
  for (const [path, content] of Object.entries(saved)) expect(project.read(path)).toBe(content);
});

describe("with unsaved typing", () => {
  /** An editor, as the engine sees one, that holds `text` for a.txt until it saves. */
  async function editing(project) {
    const editor = {
      text: undefined,
      unsaved: async (path) => (path === project.path("a.txt") && editor.text ? Buffer.from(editor.text) : undefined),
      apply: async () => ((editor.text = undefined), false),
    };
    return { editor, agent: await agentIn(project, {}, { "editor-buffers": editor }) };
  }

  test.each([
    ["elsewhere in the file", "echo changed >> a.txt", "typed\none\ntwo\n"],
    ["on the line that the command changed", "printf 'changed\\ntwo\\n' > a.txt", "one, typed\ntwo\n"],
    ["in a file that the command deleted", "rm a.txt", "one\ntwo\ntyped\n"],
  ])("%s, the disk goes back and the typing stays", async (_where, command, typed) => {
    const project = tempProject({ "a.txt": "one\ntwo\n" });
    const { editor, agent } = await editing(project);
    editor.text = typed;
    await agent.turn(sh(command));
    expect(await agent.undo(yes)).toMatchObject({ restored: ["a.txt"], left: [] });
    expect([project.read("a.txt"), editor.text]).toEqual(["one\ntwo\n", typed]);
  });

  test("that began between an edit and a command, both are undone and redone", async () => {
    const project = tempProject({ "a.txt": numbered(5) });
    const { editor, agent } = await editing(project);
    await agent.turn(edit("a.txt", "line 3.", "edited"), () => {
      editor.text = `typed\n${project.read("a.txt")}`;
      return sh("echo appended >> a.txt");
    });
    await agent.undo(yes);
    expect(project.read("a.txt")).toBe(`typed\n${numbered(5)}`);
    await agent.redo();
    expect(project.read("a.txt")).toBe(`typed\n${numbered(5).replace("line 3.", "edited")}appended\n`);
  });
});

test.each([
  ["named", 0, "chmod 600 plain; chmod 777 secret; rm shared"],
  ["in a script", 0, "sh ../change.sh"],
  ["in a large repository", 3500, "chmod -R 777 secret plain many; rm shared"],
])("the permissions of clean files come back exactly: %s", async (_how, count, command) => {
  const many = Array.from({ length: count }, (_, n) => [`many/${n}`, ""]);
  const project = tempProject({ plain: "p\n", secret: "s\n", shared: "g\n", ...Object.fromEntries(many) });
  project.write({ "../change.sh": "chmod 600 plain; chmod 777 secret; rm shared" });
  fs.chmodSync(project.path("secret"), 0o600);
  fs.chmodSync(project.path("shared"), 0o660);
  project.git("init", "-q");
  project.git("add", ".");
  const before = treeOf(project.root);
  const agent = await agentIn(project);
  await agent.turn(sh(command));
  expect((await agent.undo(yes)).left).toEqual([]);
  expect(treeOf(project.root)).toEqual(before);
});
