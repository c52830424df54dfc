import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { entriesIn } from "../../../../plugins/tools/verification/entries.ts";
import { PROJECTS, TOOLCHAINS } from "../../../support/languages.ts";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { openSession, plugin } from "../../../support/plugins.ts";
import { needs } from "../../../support/programs.ts";
import { REPO, tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const edit = (path, from, to) => call("edit_file", { path, old_string: from, new_string: to });
const write = (path, content) => call("write_file", { path, content });
const MARKS = { "package.json": { scripts: { lint: "node -e \"fs.writeFileSync('linted', '')\"" } } };

async function remindersOf(project, steps, flags = ["-y"]) {
  const model = await scriptedModel(steps);
  const { status, stderr } = await project.run([...flags, "Go"], { model, env: TOOLCHAINS });
  expect(status, stderr).toBe(0);
  return project.events("reminder").map(({ text }) => text);
}
async function trusted(files, options?) {
  const project = tempProject(files, options);
  await project.run(["trust"]);
  return project;
}

test("a syntax error is reported with the edit that introduces it, and an old one is not", async () => {
  const use = await toolCaller(tempProject({ "old.py": "def f(:\n    pass\nx = 1\n" }));
  const broken = {
    "a.js": "export const a = {;\n",
    "a.ts": "\nconst a: = 1;\n",
    "a.py": "def f(:\n",
    "a.go": "package a\nfunc {",
    "a.rs": "fn a( {}",
    "a.json": '{ "a": }',
  };
  for (const [path, content] of Object.entries(broken))
    expect((await use("write_file", { path, content })).text).toMatch(
      new RegExp(`syntax error in ${path} at line \\d`),
    );
  const sound = {
    "b.js": "export default <a>{await import('x')}</a>;\n",
    "b.json": '\uFEFF// note\r\n{ "a": 1, }',
    "b.md": "((",
  };
  for (const [path, content] of Object.entries(sound))
    expect((await use("write_file", { path, content })).text).not.toContain("syntax");
  expect((await use("edit_file", { path: "old.py", old_string: "x = 1", new_string: "x = 2" })).text).not.toContain(
    "syntax",
  );
});

test("real tsc: the model is told what its edit broke in another file, not of old errors that moved", async () => {
  const project = await trusted({
    ".gitignore": "node_modules\n",
    "package.json": { scripts: { typecheck: "node node_modules/typescript/bin/tsc --noEmit" } },
    "tsconfig.json": { compilerOptions: { lib: ["es5"], types: [] } },
    "a.ts": "export const size = 1;\nexport const old: boolean = 0;\n",
    "b.ts": 'import { size } from "./a";\nexport const width: number = size;\n',
  });
  mkdirSync(project.path("node_modules"));
  symlinkSync(join(REPO, "node_modules/typescript"), project.path("node_modules/typescript"), "junction");
  const reminders = await remindersOf(project, [
    edit("a.ts", "export const size = 1", '\n\nexport const size = "1"'),
    say("Done."),
    edit("a.ts", '"1"', "2"),
    say("Fixed."),
  ]);
  expect(reminders).toHaveLength(1);
  expect(reminders[0]).toMatch(/b\.ts\(2,\d+\).*not assignable/);
  expect(reminders[0]).not.toContain("boolean");
  expect(project.events("tool-result").at(-1)).toMatchObject({ tool: "verify", details: { hasProblems: false } });
});

test.each(["go", "rust"])(
  "a real %s type error is fed back",
  async (language) => {
    needs(...PROJECTS[language].programs);
    const { files, source } = PROJECTS[language];
    // With its test file, go vet would first compile and analyse much of the standard library.
    const { "add_test.go": _tests, ...sources } = files;
    const [reminder] = await remindersOf(
      await trusted(sources),
      [edit(source, "a - b", "a + missing")],
      ["-y", "--set", "autoVerifyTimeout=500"],
    );
    expect(reminder).toMatch(new RegExp(`${source}:\\d+.*missing`));
  },
  600_000,
);

test("tests are opt-in, and one that failed before is not blamed on the edit", async () => {
  const { files } = PROJECTS.node;
  const project = await trusted({
    ...files,
    "more.test.js": 'import { test } from "node:test";\ntest("later", () => {});\n',
  });
  expect(await remindersOf(project, [edit("add.js", "a - b", "a * b")])).toEqual([]);
  const [reminder] = await remindersOf(
    project,
    [edit("more.test.js", "{}", '{ throw Error("broke") }')],
    ["-y", "--set", "autoVerifyTests=true"],
  );
  expect(reminder).toContain("later");
  expect(reminder).not.toContain("test_adds");
});

test("the commands obey trust and policy, and never pause a finished run", async () => {
  const project = tempProject(MARKS);
  await remindersOf(project, [write("a.js", "1")]);
  await project.run(["trust"]);
  await remindersOf(project, [write("b.js", "1")], ["--approval", "auto-edits"]);
  expect(project.events("tool-result").at(-1)).toMatchObject({ tool: "verify", status: "denied" });
  await remindersOf(project, [write("c.js", "1")], ["-y", "--set", 'commandDenylist=["npm"]']);
  await remindersOf(project, [write("d.js", "1")], ["-y", "--set", "autoVerifyEnabled=false"]);
  await remindersOf(project, [write("e.md", "1")]);
  expect(project.has("linted")).toBe(false);
  await remindersOf(
    project,
    [write("f.js", "1"), write("g.js", "1")],
    ["--approval", "auto-edits", "--set", 'trustedCommands=["npm run lint"]'],
  );
  expect(project.has("linted")).toBe(true);
  expect(project.events("own-call")).toHaveLength(1);
});

test.each([
  ["an approval", ["--approval", "auto-edits"], ["approve"]],
  ["the step limit", ["-y", "--max-steps", "2"], ["--continue", "-y", "--max-steps", "9"]],
])("edits from before a pause for %s are checked, against the files as they were", async (_, flags, goOn) => {
  const project = await trusted({
    ".sleepycode/settings.json": { autoVerifyLintCommand: "node lint.cjs", trustedCommands: ["node lint.cjs"] },
    "lint.cjs": `fs = require("fs");
      for (word of fs.readFileSync("a.js", "utf8").match(/bad\\w+/g)) console.log("a.js:1: " + word);
      process.exit(1);`,
    "a.js": "badOld;\nfine;\n",
    "b.txt": "",
  });
  const model = await scriptedModel([edit("a.js", "fine", "badNew"), call("run_command", { command: "rm b.txt" })]);
  expect((await project.run([...flags, "Go"], { model })).status).toBe(3);
  expect((await project.run(goOn, { model })).status).toBe(0);
  expect(project.events("reminder").at(-1)?.text).toMatch(/node lint\.cjs:\na\.js:1: badNew$/);

  await project.run(["--continue", "Say hello"], { model });
  expect(project.events("own-call")).toHaveLength(1);
});

test("a user who is present is asked", async () => {
  const project = await trusted(MARKS);
  const model = await scriptedModel([write("a.js", "1")]);
  const { session, prompt } = await openSession(project, {
    model,
    env: TOOLCHAINS,
    attended: true,
    overrides: { approvalMode: "auto-edits" },
  });
  const done = prompt();
  await expect.poll(() => session.state().approval?.request.title, { timeout: 60_000 }).toContain("npm run lint");
  await session.send({ kind: "decide", callId: session.state().approval.request.callId, approved: true });
  await done;
  expect(project.has("linted")).toBe(true);
  expect(model.requests).toHaveLength(2);
});

test("a user who is present is told once that the checks need a trusted folder", async () => {
  const project = tempProject(MARKS);
  const model = await scriptedModel([write("a.js", "1"), say("Done."), write("b.js", "1")]);
  const { prompt } = await openSession(project, { model, attended: true, overrides: { approvalMode: "open" } });
  await prompt();
  await prompt();
  expect(project.events("notice")).toMatchObject([
    { text: expect.stringContaining("npm run lint"), actions: [{ command: ["trust"] }] },
  ]);
  expect([project.has("b.js"), project.has("linted")]).toEqual([true, false]);
});

test("a slow check is stopped, and a model that cannot fix a problem still finishes", async () => {
  const project = await trusted({});
  expect(
    await remindersOf(
      project,
      [write("a.js", "1")],
      ["-y", "--set", "autoVerifyLintCommand=sleep 600", "--set", "autoVerifyTimeout=1"],
    ),
  ).toEqual([]);
  expect(project.events("tool-result").at(-1).text).toContain("did not finish");
  const steps = [1, 2, 3].flatMap((n) => [write(`bad${n}.js`, "1"), say("Done.")]);
  expect(await remindersOf(project, steps, ["-y", "--set", "autoVerifyLintCommand=! ls bad*"])).toHaveLength(2);
  expect(project.events("notice").at(-1).text).toContain("bad3.js");
});

test("a plugin's checker adds its new problems", async () => {
  const body = `const old = { message: "old" };
    context.bind("checkers", "mine", { before: () => [old], after: async ([path]) => [old, { path, line: 3, message: "fresh" }] });`;
  const project = tempProject({}, { home: plugin("mine", { contributes: { checkers: [{ name: "mine" }] } }, body) });
  expect(await remindersOf(project, [write("a.txt", "1")])).toEqual([expect.stringMatching(/\n\na\.txt:3: fresh$/)]);
});

test.each([
  [
    "ESLint",
    "\nsrc/a.js\n  1:7  error  'x' is unused  no-unused-vars\n  9:1  error  Bad  other\n\n2 problems",
    ["src/a.js", "src/a.js"],
  ],
  [
    "rustc",
    "error[E0308]: mismatched types\n --> src/lib.rs:2:5\n  |\n2 |     1\n\nerror: could not compile",
    ["src/lib.rs"],
  ],
  ["Ruff", "F401 [*] `os` imported but unused\n --> app.py:1:8\n  |\n\nFound 1 error.", ["app.py"]],
  ["oxlint", "  x eslint(no-debugger): Not allowed\n   ,-[a.ts:1:1]\n 1 | debugger\n", ["a.ts"]],
  ["mypy", "a.py:3: error: Bad\r\nFound 1 error in 1 file", ["a.py"]],
])("the output of %s is split into problems", (_, output, files) => {
  expect(entriesIn(output).map(({ file }) => file)).toEqual(files);
});

test("an old error that needs ignored, generated code to show is not blamed on the edit", async () => {
  const project = await trusted({
    ".gitignore": "generated\n",
    "package.json": { scripts: { lint: "node lint.js" } },
    "lint.js": 'console.log(require("./generated/fault.js")); process.exit(1);',
    "generated/fault.js": 'module.exports = "old.js:1: wrong";',
    "a.js": "let a = 1;",
  });
  expect(await remindersOf(project, [edit("a.js", "1", "2")])).toEqual([]);
  expect(project.events("tool-result").at(-1)).toMatchObject({
    status: "failed",
    text: "npm run lint fails. It had the same problems before this turn.",
  });
});

async function typeScriptProject() {
  const project = await trusted(
    {
      ".gitignore": "node_modules\n",
      "package.json": { scripts: { typecheck: "node node_modules/typescript/bin/tsc --noEmit" } },
      "tsconfig.json": { compilerOptions: { lib: ["es5"], types: [] } },
      "a.ts": "export const size = 1;\nexport const old: boolean = 0;\n",
      "user.ts": 'import { size } from "./a";\nexport const width = size;\n',
      "other.ts": "export const other = 1;\n",
    },
    { git: true },
  );
  mkdirSync(project.path("node_modules"));
  symlinkSync(join(REPO, "node_modules/typescript"), project.path("node_modules/typescript"), "junction");
  return project;
}
const shell = (command) => call("run_command", { command });

test.each([
  ["a move by git, then an edit", [shell("git mv a.ts b.ts"), edit("other.ts", "1", "2")]],
  ["a command alone", [shell("mv a.ts b.ts")]],
])("%s is compared with the files before the turn, and the user sees why the model goes on", async (_, steps) => {
  const project = await typeScriptProject();
  const model = await scriptedModel([...steps, say("Done."), edit("user.ts", "./a", "./b"), say("Fixed.")]);
  const { stderr } = await project.run(["-y", "Go"], { model, env: TOOLCHAINS });
  const reminders = project.events("reminder").map(({ text }) => text);
  expect(reminders).toEqual([expect.stringMatching(/user\.ts\(1,\d+\).*Cannot find module/)]);
  // The old error has moved with its file.
  expect(reminders[0]).not.toContain("boolean");
  expect(stderr).toMatch(/so the model continues:\nnpm run typecheck:\nuser\.ts/);
  expect(stderr.match(/. Check the edits/g)).toEqual(["✗ Check the edits", "✗ Check the edits"]);
  expect(stderr).toContain("It had the same problems before this turn");
});

test("a command that changes no source starts no check", async () => {
  const project = await trusted(MARKS);
  await remindersOf(project, [shell("echo hello"), shell("echo 1 > run.log")]);
  expect(project.events("own-call")).toEqual([]);
  await remindersOf(project, [shell("echo 1 > new.js")]);
  expect(project.events("tool-result").at(-1)).toMatchObject({ tool: "verify", status: "done" });
});

const WORD_LINT = {
  ".sleepycode/settings.json": { autoVerifyLintCommand: "node lint.cjs" },
  "lint.cjs": `require("fs").readFileSync("a.js", "utf8").split("\\n").forEach((line, at) => {
      if (line.includes("bad")) console.log("a.js:" + (at + 1) + ": not allowed"), (process.exitCode = 1);
    });`,
  "a.js": "fine;\nbadOld;\n",
};

test("of two problems with one message, the new one is named, and one that the model leaves is shown", async () => {
  const project = await trusted(WORD_LINT);
  expect(await remindersOf(project, [edit("a.js", "fine", "badNew"), say("Done."), say("It must stay.")])).toEqual([
    expect.stringMatching(/lint\.cjs:\na\.js:1: not allowed$/),
  ]);
  expect(project.events("own-call")).toHaveLength(1);
  expect(project.events("notice").at(-1).text).toMatch(/^These problems remain.*a\.js:1/s);
  const looksFirst = [edit("a.js", "badNew", "badNew;\nbadToo"), say("Done."), shell("cat a.js"), say("It must stay.")];
  expect(await remindersOf(project, looksFirst)).toHaveLength(1);
});

test.each([
  ["is not installed", "no-such-linter", "could not run"],
  ["failed before, in words that are not known", "echo broken; false", "failed in the same way before"],
])("a check that %s has no tick", async (_, command, text) => {
  const project = await trusted({});
  const flags = ["-y", "--set", `autoVerifyLintCommand=${command}`];
  expect(await remindersOf(project, [write("a.js", "1")], flags)).toEqual([]);
  expect(project.events("tool-result").at(-1)).toMatchObject({ status: "failed", text: expect.stringContaining(text) });
});

const REQUIRES = (name) =>
  `if (require("${name}") !== 1) console.log("use.js:1: wrong value"), (process.exitCode = 1);`;

test("in a monorepo, the root's check runs, and its baseline has its own copy of each linked package", async () => {
  const project = await trusted({
    ".gitignore": "node_modules\n",
    "package.json": { scripts: { lint: "node use.js" } },
    "use.js": `require("other");\n${REQUIRES("@x/core")}`,
    "packages/env/package.json": { name: "@x/core" },
    "packages/env/index.js": "module.exports = 1;",
    "node_modules/other/index.js": "",
    "node_modules/@x/more/index.js": "",
  });
  symlinkSync(project.path("packages/env"), project.path("node_modules/@x/core"), "junction");
  expect(await remindersOf(project, [edit("packages/env/index.js", "1", "2")])).toEqual([
    expect.stringMatching(/use\.js:1: wrong value$/),
  ]);
});

test("an old problem behind a link is old", async () => {
  const project = await trusted({
    "package.json": { scripts: { lint: "node use.js" } },
    "use.js": REQUIRES("./linked/value.js"),
    "shared/value.js": "module.exports = 2;",
  });
  symlinkSync(project.path("shared"), project.path("linked"), "junction");
  expect(await remindersOf(project, [write("a.js", "1")])).toEqual([]);
  expect(project.events("tool-result").at(-1).text).toContain("same problems before");
});

test("an editable Python install imports the baseline's code there", async () => {
  needs("python3");
  const project = await trusted({
    ".gitignore": ".venv\n",
    "pyproject.toml": "",
    "src/pk/__init__.py": "VALUE = 1\n",
    "tests/test_pk.py":
      "import unittest, pk\nclass T(unittest.TestCase):\n  def test_value(self): assert pk.VALUE == 1\n",
  });
  const packages = execFileSync("python3", [
    "-c",
    "import sysconfig; print(sysconfig.get_path('purelib', 'venv', {'base': '.venv'}))",
  ]);
  execFileSync("python3", ["-m", "venv", "--without-pip", project.path(".venv")]);
  project.write({ [`${packages.toString().trim()}/pk.pth`]: `${project.path("src")}\n` });
  const flags = ["-y", "--set", "autoVerifyTests=true"];
  expect(await remindersOf(project, [edit("src/pk/__init__.py", "1", "22")], flags)).toEqual([
    expect.stringContaining("test_value"),
  ]);
});

test("what a check generates into the shared packages comes from the present files in the end", async () => {
  const project = await trusted({
    ".gitignore": "node_modules\n",
    "package.json": { scripts: { lint: "node generate.js" } },
    "generate.js": `require("fs").copyFileSync("value.js", "node_modules/client.js");\n${REQUIRES("./value.js")}`,
    "value.js": "module.exports = 1;",
    "node_modules/client.js": "",
  });
  expect(await remindersOf(project, [edit("value.js", "1", "2")])).toHaveLength(1);
  expect(project.read("node_modules/client.js")).toBe("module.exports = 2;");
});
