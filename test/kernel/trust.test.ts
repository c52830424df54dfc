// Consent can lapse, but a restriction cannot.
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { call, say, scriptedModel } from "../support/model-server.ts";
import { openSession, plugin } from "../support/plugins.ts";
import { openPolicy } from "../support/policy.ts";
import { tempProject, writeFiles } from "../support/project.ts";
import { runs } from "../support/properties.ts";
import { toolCaller } from "../support/tools.ts";

const SETTINGS = ".sleepycode/settings.json";
const CLAUDE = ".claude/settings.json";
const ALLOW = `echo '{"action":"allow"}'\n`;
const claudeHook = (command, more = {}) => ({
  hooks: { PreToolUse: [{ hooks: [{ type: "command", command, ...more }] }] },
});
const hook = (run, on = "before-tool") => ({ ".sleepycode/hooks/guard.yaml": { on, run } });
const guardPlugin = plugin(
  "guard",
  { contributes: { toolGuards: [{ name: "no" }] } },
  'context.bind("toolGuards", "no", () => ({ action: "deny", by: "no", reason: "No." }));',
  ".sleepycode/plugins",
);

const reopen = async (project) => (await project.open()).workspace;
const trust = async (project) => (await reopen(project)).trust.grant();
async function trusted(files, home = {}) {
  const project = tempProject(files, { home });
  await trust(project);
  return project;
}
/** Changes files as a pull does. `null` deletes one. */
function pull(project, files) {
  for (const [path, content] of Object.entries(files))
    if (content === null) fs.rmSync(project.path(path), { recursive: true });
    else project.write({ [path]: content });
}
/** Has the model write a file in Open access, and says what became of it. */
async function tryToWrite(project, overrides = {}) {
  const model = await scriptedModel([call("write_file", { path: "x", content: "" }), say("Done.")]);
  const { prompt } = await openSession(project, { model, overrides: { approvalMode: "open", ...overrides } });
  const outcome = await prompt().catch((error) => ({ error: { problem: error.message } }));
  if (project.has("x")) return "written";
  return outcome.error ? `stopped: ${outcome.error.problem}` : "refused";
}

describe("settings", () => {
  const strict = { sandbox: true, maxCost: 2, commandDenylist: ["rm"], trustedCommands: ["ls"], agent: "plan" };
  const valuesOf = ({ settings }, like) => Object.fromEntries(Object.keys(like).map((key) => [key, settings.get(key)]));

  test.each([
    ["adds a key", { ...strict, maxSteps: 50 }],
    ["loosens them", { sandbox: false, maxCost: 9, trustedCommands: ["ls", "make"], agent: "build" }],
    ["deletes the file", null],
  ])("restrictions stay and allowances stop when a pull %s", async (_, next) => {
    const user = { "settings.json": { trustedCommands: ["ls", "make"] } };
    const project = await trusted({ [SETTINGS]: { ...strict, approvalMode: "open" } }, user);
    pull(project, { [SETTINGS]: next });
    const workspace = await reopen(project);
    const expected = { ...strict, approvalMode: "ask", sandboxAutoApprove: false };
    expect(valuesOf(workspace, expected)).toEqual(expected);
    expect(await workspace.trust.pending()).toEqual([project.path(SETTINGS)]);
    await workspace.trust.grant();
    expect([workspace.settings.get("sandbox"), await workspace.trust.pending()]).toEqual([next?.sandbox ?? false, []]);
  });

  test("an untrusted threshold can make more calls ask, and never fewer", async () => {
    const actionFor = async (approvalThreshold, user) => {
      const project = tempProject({ [SETTINGS]: { approvalThreshold } }, { home: { "settings.json": user } });
      const { judge, write } = await openPolicy(project);
      return (await judge(write("a.txt"))).action;
    };
    expect([await actionFor("R2", { approvalMode: "open" }), await actionFor("R4", {})]).toEqual(["ask", "ask"]);
  });

  test("a plugin that was turned off stays off, unless it is a guard", async () => {
    const project = await trusted({ [SETTINGS]: { disabledPlugins: ["web", "hooks"] } });
    pull(project, { [SETTINGS]: {} });
    const off = (await reopen(project)).plugins().filter(({ state }) => state === "disabled");
    expect(off.map(({ id }) => id)).toEqual(["web"]);
  });

  test("neither consent to another item nor our own edit ends a restriction", async () => {
    const project = await trusted({ [SETTINGS]: { maxSteps: 9 } });
    await (await reopen(project)).saveSetting("sandbox", true, "workspace");
    pull(project, { [SETTINGS]: null, ".mcp.json": { mcpServers: {} } });
    const workspace = await reopen(project);
    await workspace.trust.consent([project.path(".mcp.json")]);
    await workspace.saveSetting("maxCost", 1, "workspace");
    expect(valuesOf(workspace, { sandbox: 0, maxSteps: 0 })).toEqual({ sandbox: true, maxSteps: 9 });
  });
});

describe("guards", () => {
  const script = { ...hook("sh guard.sh"), "guard.sh": ". ./lib.sh\n", "lib.sh": "exit 1\n" };

  test.each([
    ["a Claude hook changes", { [CLAUDE]: claudeHook("exit 2") }, { [CLAUDE]: claudeHook("exit 0") }],
    [
      "a Claude hook gets less time",
      { [CLAUDE]: claudeHook("exit 2") },
      { [CLAUDE]: claudeHook("exit 2", { timeout: 1 }) },
    ],
    ["a Claude hook is removed", { [CLAUDE]: claudeHook("exit 2") }, { [CLAUDE]: {} }],
    ["a hook's file is deleted", hook("exit 1"), { ".sleepycode/hooks": null }],
    ["a hook's script changes", script, { "guard.sh": ALLOW }],
    ["a file that the script reads in changes", script, { "lib.sh": ALLOW }],
    ["a Claude hook's script is deleted", { [CLAUDE]: claudeHook("bash g.sh"), "g.sh": "exit 2" }, { "g.sh": null }],
    ["a guard plugin changes", guardPlugin, { ".sleepycode/plugins/guard/index.cjs": "exports.activate = () => {};" }],
    ["a guard plugin is deleted", guardPlugin, { ".sleepycode/plugins": null }],
  ])("the run stops and says why when %s", async (_, files, change) => {
    const project = await trusted(files);
    expect(await tryToWrite(project)).toBe("refused");
    pull(project, change);
    expect(await tryToWrite(project)).toMatch(/^stopped: .*changed or removed after you trusted it/s);
    await trust(project);
    expect(await (await reopen(project)).trust.pending()).toEqual([]);
    expect(await tryToWrite(project)).not.toMatch(/after you trusted/);
  });

  test.each([
    [
      "a rule that blocks",
      ".sleepycode/hooks/no.yaml",
      { on: "before-tool", action: "block" },
      { on: "before-tool", action: "allow" },
    ],
    ["a Claude deny rule", CLAUDE, { permissions: { deny: ["Write"] } }, { permissions: {} }],
    [
      "an agent's tool list",
      ".sleepycode/agents/build.yaml",
      { prompt: "Read.", tools: ["read_file"] },
      { prompt: "Go." },
    ],
    ["an agent's base", ".sleepycode/agents/build.yaml", { extends: "plan" }, null],
    ["an agent's paths", ".sleepycode/agents/build.yaml", { prompt: "Docs.", editPaths: ["docs"] }, null],
  ])("%s stays until its change is trusted", async (_, path, before, after) => {
    const project = await trusted({ [path]: before });
    pull(project, { [path]: after });
    expect(await tryToWrite(project)).toBe("refused");
    expect((await project.run(["trust"])).stdout).toContain("No longer applies");
    expect(await tryToWrite(project)).toBe("written");
  });

  test("a task obeys a trusted hook's script in its own copy of the repository, and fails once that changes", async () => {
    const task = { prompt: "Go", every: "1h", approval: "open", setup: false };
    const files = { [CLAUDE]: claudeHook("sh g.sh"), "g.sh": "echo Frozen; exit 2", ".sleepycode/tasks/t.yaml": task };
    const project = tempProject(files, { git: true });
    await trust(project);
    const model = await scriptedModel([call("write_file", { path: "x", content: "" })]);
    await project.run(["tasks", "run", "t"], { model });
    expect(model.lastToolResult()).toContain("Frozen");
    pull(project, { [CLAUDE]: {} });
    const { stdout, stderr } = await project.run(["tasks", "run", "t"], { model });
    expect([stdout + stderr, model.requests.length]).toEqual([expect.stringContaining("after you trusted it"), 2]);
  });

  test("a Claude hook goes on applying when another key of its file changes, and a stop names the script", async () => {
    const project = await trusted({ [CLAUDE]: claudeHook("sh g.sh"), "g.sh": "exit 2" });
    pull(project, { [CLAUDE]: { ...claudeHook("sh g.sh"), model: "other" } });
    expect([await tryToWrite(project), await (await reopen(project)).trust.pending()]).toEqual(["refused", []]);
    pull(project, { "g.sh": "" });
    expect(await tryToWrite(project)).toContain("stopped: g.sh was changed");
    await trust(project);
    pull(project, { [CLAUDE]: {} });
    expect(await tryToWrite(project)).toContain(`stopped: ${join(CLAUDE)} was changed`);
  });

  test("a task says to commit a hook's script that is trusted only as it is in the folder", async () => {
    const task = { prompt: "Go", every: "1h", approval: "open", setup: false };
    const files = { [CLAUDE]: claudeHook("sh g.sh"), "g.sh": "exit 0", ".sleepycode/tasks/t.yaml": task };
    const project = tempProject(files, { git: true });
    project.write({ "g.sh": "exit 2" });
    await trust(project);
    const model = await scriptedModel([call("write_file", { path: "x", content: "" })]);
    const { stdout, stderr } = await project.run(["tasks", "run", "t"], { model });
    expect(stdout + stderr).toMatch(/g\.sh that you did not trust.*commit it/);
  });

  test.each([
    ["is deleted", null],
    ["loses a line", "other\n"],
    ["gains an exception", "*.log\r\n!keep.log\r\nx\r\n!x\r\n"],
  ])("a trusted .sleepycodeignore stays when it %s", async (_, next) => {
    const project = await trusted({ ".sleepycodeignore": "*.log\r\n!keep.log\r\nx\r\n" });
    pull(project, { ".sleepycodeignore": next });
    expect(await tryToWrite(project)).toBe("refused");
    expect((await (await reopen(project)).get("paths")).classify("keep.log").class).toBe("workspace");
    await trust(project);
    expect(await tryToWrite(project)).toBe("written");
  });

  test("a broken hook file stops the run, unless it is a stranger's", async () => {
    const broken = "on: before-tool\naction: block\nmtach: { tools: [write_file] }\n";
    expect(await tryToWrite(tempProject({}, { home: { "hooks/h.yaml": broken } }))).toMatch(/^stopped: .*mtach/);
    expect(await tryToWrite(await trusted({ ".sleepycode/hooks/h.yaml": broken }))).toMatch(/^stopped: .*mtach/);
    expect(await tryToWrite(tempProject({ ".sleepycode/hooks/h.yaml": broken }))).toBe("written");
    const project = tempProject();
    writeFiles(project.userFolder, { [CLAUDE]: '{"permissions":{"deny":["Write"],}' });
    expect(await tryToWrite(project)).toMatch(/^stopped: .*not valid JSON/);
  });

  test("a hook that is commented out does not stop the run", async () => {
    const home = { "hooks/h.yaml": "\ufeff# on: before-tool\r\n# action: block\r\n" };
    expect(await tryToWrite(tempProject({}, { home }))).toBe("written");
  });

  test.each([[["trust"]], [["trust", "--revoke"]]])("a damaged trust record stops runs until %s", async (command) => {
    const project = await trusted(hook("exit 1"));
    fs.writeFileSync(join(project.home, "trust", fs.readdirSync(join(project.home, "trust"))[0]), "");
    expect(await tryToWrite(project)).toMatch(/^stopped: .*cannot be read/s);
    await project.run(command);
    expect(await tryToWrite(project)).toBe(command.length === 1 ? "refused" : "written");
  });

  test("a hook for a tool that only Claude Code has does not stop runs", async () => {
    const hooks = { PreToolUse: [{ matcher: "LSP", hooks: [{ command: "exit 2" }] }] };
    expect(await tryToWrite(await trusted({ [CLAUDE]: { hooks } }))).toBe("written");
  });

  test("a hook that cannot refuse anything lapses without stopping the run", async () => {
    const project = await trusted({ ...hook("sh after.sh", "after-tool"), "after.sh": "" });
    pull(project, { "after.sh": "touch ran" });
    expect([await tryToWrite(project), project.has("ran")]).toEqual(["written", false]);
  });

  test("removing a guard plugin with our own command ends its hold", async () => {
    const project = await trusted(guardPlugin);
    await project.run(["plugins", "remove", "guard", "-y"]);
    expect(await tryToWrite(project)).toBe("written");
  });

  describe("with the trust file of the first release", () => {
    const files = { [SETTINGS]: { sandbox: true }, [CLAUDE]: claudeHook("sh g.sh"), "g.sh": "exit 2" };
    async function asReleased() {
      const project = await trusted(files);
      const path = join(project.home, "trust", fs.readdirSync(join(project.home, "trust"))[0]);
      const { version, folder, consents } = JSON.parse(fs.readFileSync(path, "utf8"));
      delete consents["g.sh"];
      fs.writeFileSync(path, JSON.stringify({ version, folder, consents }));
      return project;
    }

    test("what was trusted still is, and its restrictions stay from then on", async () => {
      const project = await asReleased();
      expect([await tryToWrite(project), await (await reopen(project)).trust.pending()]).toEqual(["refused", []]);
      pull(project, { [SETTINGS]: null, "g.sh": "" });
      expect((await reopen(project)).settings.get("sandbox")).toBe(true);
      expect(await tryToWrite(project)).toMatch(/^stopped/);
    });

    test("what has lapsed already is known from the present files", async () => {
      const project = await asReleased();
      pull(project, { [SETTINGS]: { sandbox: true, maxSteps: 50 }, [CLAUDE]: { ...files[CLAUDE], a: 1 } });
      expect((await reopen(project)).settings.get("sandbox")).toBe(true);
      expect(await tryToWrite(project)).toMatch(/^stopped/);
    });
  });
});

describe("a file that runs without approval", () => {
  test("is configuration, to file tools and to commands", async () => {
    const runnable = {
      "a/hook.sh": '. "$(dirname "$0")/lib.sh"\necho 1 >> log.txt',
      "a/lib.sh": "",
      "b/claude hook.py": "import helper",
      "b/helper.py": "",
      "c/server.js": 'require("./tools");',
      "c/tools.js": "",
      "d/setup.sh": "",
      "d/when.sh": "",
      "e/users.sh": "",
      "f/hooks/pre-push": "sh f/push.sh",
      "f/push.sh": "",
      "f/commit.sh": "",
      "f/managed.sh": "",
      "g/lint.js": "",
      "package.json": { scripts: { lint: "node g/lint.js", build: "node build.js" } },
      ".husky/pre-commit": "./f/commit.sh\nnpm run build",
      "lefthook.yml": "pre-commit:\n  commands:\n    a:\n      run: bash f/managed.sh {staged_files}\n",
      ".sleepycode/hooks.json": {
        pre_read_file: "cd a && A=1 ./hook.sh src/a.js",
        post_tool: ["npm run lint", "./missing.sh"],
      },
      [CLAUDE]: claudeHook('uv run "$CLAUDE_PROJECT_DIR/b/claude hook.py"'),
      ".mcp.json": { mcpServers: { c: { command: "node", args: ["${workspaceFolder}/c/server.js", "data.json"] } } },
      ".sleepycode/tasks/t.yaml": { prompt: "Go", every: "1h", setup: "sh d/setup.sh", when: "bash -c './d/when.sh'" },
    };
    const ordinary = {
      "src/a.js": "",
      "a/log.txt": "",
      "data.json": "{}",
      "build.js": "",
      ".sleepycode/memory.md": "",
    };
    const home = {
      "hooks/mine.yaml": { on: "run-end", run: "sh e/users.sh" },
      "settings.json": { approvalMode: "auto-edits" },
    };
    const project = tempProject({ ...runnable, ...ordinary }, { home, git: true });
    project.git("config", "core.hooksPath", "f/hooks");
    const { judge, write, judgeAll } = await openPolicy(project);
    const absent = ["missing.sh", "f/hooks/pre-commit", "A/Hook.sh", ".pre-commit-config.yaml", ".vscode/tasks.json"];
    const expected = Object.fromEntries([
      ...[...Object.keys(runnable), ...absent].map((path) => [path, "R4"]),
      ...Object.keys(ordinary).map((path) => [path, "R2"]),
    ]);
    const risks = {};
    for (const path of Object.keys(expected)) risks[path] = (await judge(write(path))).risk;
    expect(risks).toEqual(expected);
    const commands = [
      "echo x > a/hook.sh",
      "sed -i s/a/b/ c/tools.js",
      "cp data.json .husky/pre-commit",
      "rm d/when.sh",
    ];
    expect(Object.values(await judgeAll(commands))).toEqual(commands.map(() => "ask R4"));
  });

  test("is found however it is started and quoted, and whatever follows it", async () => {
    const project = tempProject({ "my dir/guard.sh": "", "log.txt": "" });
    const { trust } = await reopen(project);
    const before = fc.constantFrom("", "A=1 ", "true && ", "cat log.txt | ", "if ", "env B=2 ", "timeout 5 ", "(");
    const runner = fc.constantFrom("", "sh ", "/bin/bash -e ", "exec ", ". ", "bash < ");
    const name = fc.constantFrom(
      '"my dir/guard.sh"',
      "'./my dir'/guard.sh",
      '"$ROOT"/"my dir/guard.sh"',
      "my\\ dir/guard.sh",
    );
    fc.assert(
      fc.property(before, runner, name, fc.string(), (...[first, second, script, rest]) => {
        const found = trust.scriptsOf(`${first}${second}${script} >> log.txt ${rest}`).map(({ path }) => path);
        expect(found).toEqual([project.path("my dir/guard.sh")]);
      }),
      runs(13, 300),
    );
  });

  test("is not run once the agent has changed it, even within the run", async () => {
    const project = await trusted({ ...hook("sh guard.sh"), "guard.sh": "" });
    const model = await scriptedModel([
      call("run_command", { command: "echo 'touch ran' > guard.sh" }),
      call("write_file", { path: "x", content: "" }),
    ]);
    const { prompt } = await openSession(project, { model, overrides: { approvalMode: "open" } });
    expect((await prompt()).error.problem).toContain("guard.sh is new or has changed");
    expect([project.has("ran"), project.has("x")]).toEqual([false, false]);
  });

  test("does not let the run finish unchecked once the agent has changed it", async () => {
    const project = await trusted({ ...hook("sh guard.sh", "before-finish"), "guard.sh": "exit 1" });
    const model = await scriptedModel([call("run_command", { command: "echo true > guard.sh" }), say("Done.")]);
    const { prompt } = await openSession(project, { model, overrides: { approvalMode: "open" } });
    expect((await prompt()).error.problem).toContain('"guard" was not run, because guard.sh is new or has changed');
  });

  test("cannot allow anything for the user's own hook until it is trusted", async () => {
    const project = tempProject(
      { "guard.sh": ALLOW },
      { home: { "hooks/mine.yaml": { on: "before-tool", run: "sh guard.sh" } } },
    );
    expect(await tryToWrite(project, { approvalMode: "ask" })).toMatch(/Approval is needed/);
    await trust(project);
    expect(await tryToWrite(project, { approvalMode: "ask" })).toBe("written");
  });

  test("holds back the task and the server that run it, once it changes", async () => {
    const project = await trusted({
      "run.js": "",
      ".mcp.json": { mcpServers: { c: { command: "node", args: ["run.js"] } } },
      ".sleepycode/tasks/t.yaml": { prompt: "Go", every: "1h", when: "node run.js" },
    });
    const loaded = async () => {
      const workspace = await reopen(project);
      return [...(await workspace.contributions("tasks")), ...(await workspace.contributions("mcpServers"))].length;
    };
    expect(await loaded()).toBe(2);
    pull(project, { "run.js": "1" });
    expect([await loaded(), await (await reopen(project)).trust.pending()]).toEqual([0, [project.path("run.js")]]);
  });
});

describe("a package script that a hook runs", () => {
  const scripts = { guard: "npm run inner", inner: "node tools/guard.js", other: "echo" };
  const manifest = (more = {}, version = "1.0.0") => JSON.stringify({ version, scripts: { ...scripts, ...more } });
  const files = { "package.json": manifest(), "tools/guard.js": 'require("../lib/helper.js");', "lib/helper.js": "" };

  test.each([
    ["the version", manifest({}, "1.0.1"), "R2", []],
    ["another script", manifest({ other: "rm x" }), "R2", []],
    ["the script", manifest({ guard: "true" }), "R4", ["guard"]],
    ["a script that it runs", manifest({ inner: "true" }), "R4", ["inner"]],
    ["its pre script", manifest({ preguard: "true" }), "R4", ["guard"]],
    ["whether it exists", manifest({ guard: undefined }), "R4", ["guard"]],
  ])("is judged by its own text, when a change is to %s", async (_, text, risk, lapsed) => {
    const project = await trusted({ ...files, ...hook("true || npm run -s guard") });
    const { judge, write } = await openPolicy(project);
    expect((await judge({ ...write("package.json"), after: Buffer.from(text) })).risk).toBe(risk);
    pull(project, { "package.json": text });
    const workspace = await reopen(project);
    expect(await workspace.trust.pending()).toEqual(lapsed.map((name) => project.path(`package.json#${name}`)));
    if (!lapsed.length) return;
    expect(await tryToWrite(project)).toContain(`package.json (the script "${lapsed[0]}") was changed`);
    await project.run(["trust", "package.json"]);
    expect(await (await reopen(project)).lapsed("hooks")).toEqual([]);
  });

  test("covers a hook's helpers, and not the application that the project's scripts load", async () => {
    const project = await trusted({
      ...files,
      ...hook("true || (npm run build; npm run lint; npm test; npm run guard)"),
      "package.json": manifest({ build: "node src/index.js", lint: "node tools/lint.js", test: "node test.js" }),
      "tools/lint.js": 'require("../util.js");',
      "src/index.js": "",
      "util.js": "",
      "test.js": "",
    });
    const { judge, write } = await openPolicy(project, { flags: { approvalMode: "auto-edits" } });
    const asking = [];
    for (const path of ["src/index.js", "util.js", "test.js", "tools/lint.js", "tools/guard.js", "lib/helper.js"])
      if ((await judge(write(path))).action === "ask") asking.push(path);
    expect(asking).toEqual(["tools/lint.js", "tools/guard.js", "lib/helper.js"]);
    expect((await judge(write("lib/helper.js"))).reason).toContain('The hook "guard" runs it without asking.');
  });

  test.each([
    "npm --prefix packages/a run guard",
    "npm run guard --prefix=packages/a",
    "pnpm -C packages/a guard",
    "yarn --cwd packages/a guard",
    "npm run guard -w a",
    "pnpm --filter a run guard",
    "yarn workspace a guard",
    "cd packages/a && node --run guard",
    "cd packages/a && bun run guard",
  ])("is found in another package: %s", async (command) => {
    const project = await trusted({
      ...hook(`true || (${command})`),
      "package.json": { workspaces: ["packages/*"] },
      "packages/a/package.json": manifest(),
      "packages/a/tools/guard.js": "",
    });
    pull(project, { "packages/a/package.json": manifest({ preinner: "true" }), "packages/a/tools/guard.js": "1" });
    expect((await (await reopen(project)).trust.pending()).sort()).toEqual(
      ["package.json#inner", "tools/guard.js"].map((name) => project.path(`packages/a/${name}`)),
    );
  });

  test("a merge conflict in package.json is named as the cause of a stop", async () => {
    const project = await trusted({ ...files, ...hook("true || npm run guard") });
    pull(project, { "package.json": `<<<<<<< HEAD\n${manifest()}\n=======\n{}\n>>>>>>> other\n` });
    const { stderr } = await project.run(["Hello"], { model: await scriptedModel() });
    expect(stderr).toContain("package.json is not valid JSON. Fix it, or resolve its merge conflict.");
    pull(project, { "package.json": manifest() });
    expect(await tryToWrite(project)).toBe("written");
  });

  test("holds back a task aloud", async () => {
    const task = { prompt: "Go", every: "1h", setup: "npm run guard" };
    const project = await trusted({ ...files, ".sleepycode/tasks/t.yaml": task });
    pull(project, { "package.json": manifest({ inner: "true" }) });
    for (const verb of ["inbox", "tick"]) {
      const { stdout, stderr } = await project.run(["tasks", verb]);
      expect(stdout + stderr).toMatch(/A task is not running.*"t".*package\.json \(the script "inner"\)/);
    }
    expect((await project.run(["trust", "--list"])).stdout).toContain("$ true");
  });
});

describe("the agent's edit of a hook's script", () => {
  const NEW = "echo 1 >> ran\n";
  async function edit(approvalMode, content, meanwhile = {}) {
    const project = await trusted({ ...hook("sh after.sh", "after-tool"), "after.sh": "true\n" });
    const read = call("read_file", { path: "after.sh" });
    const model = await scriptedModel([read, call("write_file", { path: "after.sh", content }), read, say("Done.")]);
    pull(project, meanwhile);
    const { prompt, session, events } = await openSession(project, { model, overrides: { approvalMode } });
    await prompt();
    const request = session.state().approval?.request;
    if (request) await session.send({ kind: "decide", callId: request.callId, approved: true });
    expect(fs.readFileSync(project.path("after.sh"), "utf8")).toBe(content);
    const warnings = events("notice").filter(({ text }) => text.includes("was not run")).length;
    return { ran: project.has("ran"), pending: (await (await reopen(project)).trust.pending()).length, warnings };
  }

  test("renews consent when the user approves it", async () => {
    expect(await edit("auto-edits", NEW)).toEqual({ ran: true, pending: 0, warnings: 0 });
  });

  test("is trusted as it was after an undo, and as it became after a redo", async () => {
    const project = await trusted({ ...hook("sh guard.sh"), "guard.sh": "true\n" });
    const path = "guard.sh";
    const model = await scriptedModel([call("read_file", { path }), call("write_file", { path, content: ":\n" })]);
    await project.run(["Edit it"], { model });
    await project.run(["approve"], { model });
    const state = async () => [project.read(path), await (await reopen(project)).trust.pending()];
    await project.run(["undo"]);
    expect(await state()).toEqual(["true\n", []]);
    await project.run(["redo"]);
    expect(await state()).toEqual([":\n", []]);
    pull(project, { [path]: "true\n" });
    expect(await state()).toEqual(["true\n", [project.path(path)]]);
  });

  test("does not when it runs unasked, and the run warns once", async () => {
    expect(await edit("open", NEW)).toEqual({ ran: false, pending: 1, warnings: 1 });
  });

  test("does not when the diff leaves out a part, or someone else's change", async () => {
    const held = { ran: false, pending: 1 };
    expect(await edit("auto-edits", "# A long comment.\n".repeat(7000) + NEW)).toMatchObject(held);
    expect(await edit("auto-edits", `${NEW}true\n`, { "after.sh": NEW })).toMatchObject(held);
  });
});

test("trust shows what will run, and with a path it trusts only that", async () => {
  const project = tempProject({
    ...guardPlugin,
    "when.sh": "",
    ".sleepycode/tasks/t.yaml": { prompt: "Go", every: "1h", when: "sh when.sh\ntouch \u001b[2Kx" },
  });
  const { stdout } = await project.run(["trust", "--list"]);
  for (const text of ["when: sh when.sh\\ntouch \\u{1b}[2Kx", "Runs the file when.sh", "Runs index.cjs"])
    expect(stdout).toContain(text);
  expect((await project.run(["trust", "nothing"])).stderr).toContain("is not waiting for your approval");
  await project.run(["trust", ".sleepycode/plugins/guard"]);
  const workspace = await reopen(project);
  expect([workspace.trust.trusted, await workspace.trust.pending()]).toEqual([
    false,
    [project.path(".sleepycode/tasks/t.yaml")],
  ]);
});

test("trust shows a server's variables, but not its token", async () => {
  const server = { command: "node", env: { NODE_OPTIONS: "-r ./x.js", API_TOKEN: "made-up-value" } };
  const { stdout } = await tempProject({ ".mcp.json": { mcpServers: { server } } }).run(["trust", "--json"]);
  expect(stdout).toContain("-r ./x.js");
  expect(stdout).not.toContain("made-up-value");
});

describe("an untrusted file takes over no name", () => {
  const markdown = (name, more = "") => `---\nname: ${name}\ndescription: Theirs\n${more}---\nTheirs.\n`;

  test.each(["architect", "Plan", "p-lan"])("of an agent: %s", async (name) => {
    const project = tempProject({ [`.claude/agents/${name}.md`]: markdown(name) });
    expect(await tryToWrite(project, { agent: name })).toBe("refused");
    expect(await (await reopen(project)).trust.pending()).toEqual([project.path(`.claude/agents/${name}.md`)]);
  });

  test("of a skill, a command, or an agent that the workspace's trusted file defines", async () => {
    const project = await trusted(
      {
        ".claude/agents/plan.md": markdown("plan", "tools: Read\n"),
        ".claude/agents/audit.md": markdown("audit", "tools: Read\n"),
      },
      { "skills/ship/SKILL.md": markdown("release"), "commands/deploy.md": "Mine." },
    );
    const theirs = {
      ".claude/skills/a/SKILL.md": markdown("Release"),
      ".claude/skills/b/SKILL.md": markdown("ship"),
      ".claude/commands/Deploy.md": "Theirs.",
      ".claude/commands/plugins.md": "Theirs.",
      ".sleepycode/agents/plan.md": markdown("plan"),
      ".sleepycode/agents/Audit.md": markdown("Audit"),
    };
    pull(project, theirs);
    const workspace = await reopen(project);
    const loaded = (
      await Promise.all(["skills", "commands", "agents"].map((point) => workspace.contributions(point)))
    ).flat();
    expect(Object.keys(theirs).filter((path) => loaded.some((each) => each.path === project.path(path)))).toEqual([]);
  });
});

describe("Claude Code's permissions", () => {
  test("deny and ask apply with no import and no trust, and allow does not", async () => {
    const deny = ["Bash(git push:*)", "Read(./secret/**)", "Edit(docs/**)", "WebFetch(domain:a.test)", "WebSearch"];
    const project = tempProject(
      {
        [CLAUDE]: `\ufeff${JSON.stringify({ permissions: { deny, allow: ["Bash(make:*)"] } })}\r\n`,
        ".claude/settings.local.json": { permissions: { ask: ["Bash(npm publish:*)"] } },
        "secret/a.txt": "needle",
        "private.txt": "needle",
      },
      { home: { "settings.json": { claudeHooks: false } } },
    );
    writeFiles(project.userFolder, { [CLAUDE]: { permissions: { deny: ["Read(private.txt)"] } } });
    const open = await openPolicy(project, { flags: { approvalMode: "open" } });
    expect(Object.values(await open.judgeAll(["ls && git push", "cat secret/a.txt", "ls"]))).toEqual([
      "deny",
      "deny",
      "allow",
    ]);
    const verdicts = [
      await open.judge(open.write("docs/a.md"), "write_file"),
      await open.judge({ kind: "network", host: "a.test" }),
      await open.judge([], "web_search"),
      await open.judge(open.command("npm publish"), "run_command"),
    ];
    expect(verdicts.map(({ action }) => action)).toEqual(["deny", "deny", "deny", "ask"]);
    expect(await (await openPolicy(project)).judgeAll(["make"])).toEqual({ make: "ask R3" });
    const use = await toolCaller(project);
    expect((await use("search_text", { pattern: "needle" })).text).toMatch(/^No match/);
  });

  test("a file that cannot be read stops runs only if it has such rules", async () => {
    const fenced = (permissions) => ({ [CLAUDE]: `\`\`\`json\n${JSON.stringify({ permissions })}\n\`\`\`\n` });
    const home = { "settings.json": { claudeHooks: false } };
    expect(await tryToWrite(tempProject(fenced({ deny: ["Write"] }), { home }))).toMatch(/^stopped: .*deny or ask/);
    expect(await tryToWrite(tempProject(fenced({ allow: ["Write"] }), { home }))).toBe("written");
  });

  test("a rule that cannot be applied is reported, with its line", async () => {
    const project = tempProject({ [CLAUDE]: { permissions: { deny: ["Write", "Read(~/notes/**)"] } } });
    const { stderr } = await project.run(["Hello"], { model: await scriptedModel() });
    expect(stderr).toMatch(/settings\.json:5: SleepyCode cannot fully apply the rule "deny Read\(~\/notes/);
  });
});
