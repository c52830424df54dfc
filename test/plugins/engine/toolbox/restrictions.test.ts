import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject, writeFiles } from "../../../support/project.ts";

const agent = (more) => ({ "agents/careful.yaml": `name: careful\nextends: build\n${more}\n` });
const hook = (match) => ({ "hooks/guard.yaml": `on: before-tool\naction: block\nmatch: ${match}\n` });
const markdownAgent = (names) => `---\nname: careful\ndescription: d\ndisallowedTools: ${names}\n---\nWork.\n`;
const writing = () => scriptedModel([call("write_file", { path: "a.txt", content: "a" })]);

test.for([
  ["an agent", agent("disallowedTools: [write_files]"), "write_file"],
  ["an agent's rule", agent("rules: [{ tools: [wirte_*], action: deny }]"), "write_*"],
  ["a Markdown agent", { "agents/careful.md": markdownAgent("Wrtie") }, "Write"],
  ["a hook's tools", hook("{ tools: 'edit_file, writefile' }"), "write_file"],
  ["a hook's agents", hook("{ agents: [biuld] }"), "build"],
  ["permissions.deny", { "settings.json": { permissions: { deny: ["Write"] } } }, "write_file"],
  ["permissions.ask", { "settings.json": { permissions: { ask: ["mcp__github"] } } }, "mcp__github__*"],
  ["disabledTools", { "settings.json": { disabledTools: ["write-file"] } }, "write_file"],
])("a misspelled name in %s stops the run, and validation reports it", async ([, home, meant]) => {
  const [project, model] = [tempProject({}, { home }), await writing()];
  const chosen = Object.keys(home)[0].startsWith("agents") ? ["--agent", "careful"] : [];
  const [run, check] = await Promise.all([
    project.run(["-y", ...chosen, "Go on"], { model }),
    project.run(chosen.length ? ["agents", "validate"] : ["plugins", "validate"]),
  ]);
  expect([run.status, check.status, model.requests.length]).toEqual([2, 1, 0]);
  for (const output of [run.stderr, check.stdout]) expect(output).toContain(`Did you mean ${JSON.stringify(meant)}?`);
});

test("tools that are only absent here stay valid, and a name like no other is a warning", async () => {
  const absent = [
    "mcp__github__delete_repo",
    "mcp__*",
    "*delete*",
    "ide_rename",
    "browser_*",
    "fetch_web",
    "deploy_it",
  ];
  const home = {
    "settings.json": { disabledPlugins: ["web"], permissions: { deny: absent } },
    "agents/careful.md": markdownAgent("Bash, KillShell, ExitPlanMode, NotebookEdit, search/codebase, git, test"),
    "agents/other.yaml": "name: other\nextends: build\ndisallowedTools: [write_files]\n",
  };
  const project = tempProject({}, { home });
  const run = await project.run(["-y", "--agent", "careful", "Go on"], { model: await writing() });
  expect([run.status, project.read("a.txt")]).toEqual([0, "a"]);
  expect(project.events("notice").map(({ text }) => text)).toEqual([expect.stringContaining('"deploy_it"')]);
});

test("a short name of one of Claude Code's own tools is not taken for a misspelling", async () => {
  const project = tempProject();
  const hooks = { PreToolUse: [{ matcher: "LSP", hooks: [{ type: "command", command: "exit 2" }] }] };
  writeFiles(project.userFolder, { ".claude/settings.json": { hooks } });
  expect((await project.run(["-y", "Go on"], { model: await writing() })).status).toBe(0);
});
