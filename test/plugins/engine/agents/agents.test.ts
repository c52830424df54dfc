import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { REPO, tempProject } from "../../../support/project.ts";
import { startSite } from "../../../support/site.ts";
import { toolCaller } from "../../../support/tools.ts";

const CASES = join(REPO, "test/fixtures/cases");
const offered = (model) => model.requests.at(-1).tools?.map((tool) => tool.function.name) ?? [];
const as = (agent, files) =>
  toolCaller(tempProject({ "a.js": "a", "docs/a.md": "a", ...files }), { overrides: { agent } });
const write = (use, path) => use("write_file", { path, content: "b" }).then(({ status }) => status);
const run = (use, command) => use("run_command", { command }).then(({ status }) => status);

test("every case of a real-world agent file gives its expected result", async () => {
  const project = tempProject();
  fs.cpSync(join(CASES, "agents"), project.path(".sleepycode/agents"), { recursive: true });
  const { items, problems } = JSON.parse((await project.run(["agents", "list", "--json"])).stdout);
  const cases = Object.entries(JSON.parse(fs.readFileSync(join(CASES, "expected.json"), "utf8"))).filter(([path]) =>
    path.startsWith("agents/"),
  );
  expect(cases).toHaveLength(11);
  for (const [file, expected] of cases) {
    const here = ({ path }) => path === project.path(`.sleepycode/${file}`);
    const { name, description, tools } = items.find(here) ?? {};
    if (expected.error)
      expect([name, problems.find(here)]).toMatchObject([
        undefined,
        { line: 4, message: expect.stringContaining(expected.error) },
      ]);
    else expect({ name, description, tools }).toEqual(expected);
  }
});

test("an agent's tools are all that it is offered, and all that it can call", async () => {
  const use = await as("reader", {
    ".sleepycode/agents/reader.yaml": "\ufeff# Mine\r\nTools: [read_file, search_*]\r\nprompt: Only read.\r\n",
  });
  expect(await write(use, "a.js")).toBe("denied");
  expect(offered(use.model)).toEqual(expect.arrayContaining(["read_file", "search_files", "search_text"]));
  expect(offered(use.model)).not.toContain("write_file");
  expect(use.model.requests[0].messages[0].content).toMatch(/^Only read\./);
});

test("extends adds to the prompt and can only tighten", async () => {
  const use = await as("child", {
    ".sleepycode/agents/base.yaml": {
      prompt: "Base.",
      tools: ["read_file", "write_file"],
      editPaths: ["docs", "!docs/private"],
    },
    ".sleepycode/agents/child.yaml": { extends: "base", prompt: "Child.", tools: ["*"], editPaths: ["**"] },
  });
  expect([
    await write(use, "docs/a.md"),
    await write(use, "a.js"),
    await write(use, "docs/private/a.md"),
    await run(use, "echo"),
  ]).toEqual(["done", "denied", "denied", "denied"]);
  expect(use.model.requests[0].messages[0].content).toMatch(/^Base\.\n\nChild\./);
});

test.each([
  ["open", "ask"],
  ["ask", "open"],
])("an agent that says %s in the mode %s asks", async (approval, mode) => {
  const project = tempProject({ ".sleepycode/agents/a.yaml": { prompt: "Go.", approval } });
  const model = await scriptedModel([call("write_file", { path: "x", content: "" })]);
  expect((await project.run(["--agent", "a", "--approval", mode, "Go on"], { model })).status).toBe(3);
});

test("an agent's cost limit pauses its run", async () => {
  const home = { "settings.json": { prices: { scripted: { input: 1000, output: 1000 } } } };
  const project = tempProject({ ".sleepycode/agents/a.yaml": { prompt: "Go.", maxCost: 0.01 } }, { home });
  const result = await project.run(["--agent", "a", "Go on"], { model: await scriptedModel([call("list_directory")]) });
  expect([result.status, result.stderr]).toEqual([3, expect.stringMatching(/cost limit is \$0\.01/)]);
});

test("a wrong file is reported by line and cause, and harms no other", async () => {
  const project = tempProject({
    ".sleepycode/agents/build.yaml": "prompt: Mine.\ntols: [read_file]\n",
    ".sleepycode/agents/a.yaml": "extends: b\n",
    ".sleepycode/agents/b.yaml": "extends: a\n",
    ".claude/agents/guarded.md": "---\nname: guarded\nhooks:\n  PreToolUse: []\n---\nGo.",
  });
  const { status, stdout } = await project.run(["agents", "validate"]);
  expect(status).toBe(1);
  for (const part of [
    /build\.yaml:2: Unknown key "tols"\. Did you mean "tools"/,
    /cycle: a → b → a/,
    /guarded\.md:3: .*not loaded, because its restriction "hooks"/,
  ])
    expect(stdout).toMatch(part);
  const model = await scriptedModel();
  expect((await project.run(["Go on"], { model })).status).toBe(2);
  expect((await project.run(["--agent", "plan", "Go on"], { model })).status).toBe(0);
});

test("agents new writes a file that works", async () => {
  const project = tempProject();
  expect((await project.run(["agents", "new", "migrator"])).status).toBe(0);
  expect((await project.run(["agents", "new", "../x"])).status).toBe(2);
  expect((await project.run(["--agent", "migrator", "Go on"], { model: await scriptedModel() })).status).toBe(0);
});

test("plan changes nothing, and handoff gives its plan to build", async () => {
  const project = tempProject();
  const edit = call("write_file", { path: "x", content: "1" });
  const model = await scriptedModel([edit, say("1. Write x."), edit]);
  await project.run(["-y", "--agent", "plan", "Add x"], { model });
  expect(project.has("x")).toBe(false);
  expect((await project.run(["handoff", "--approval", "open"], { model })).status).toBe(0);
  expect([project.read("x"), project.events("run-start").map(({ agent }) => agent)]).toEqual(["1", ["plan", "build"]]);
});

test("Claude Code's scoped and disallowed tools apply", async () => {
  const use = await as("c", {
    ".claude/agents/c.md": "---\nname: c\ntools: Read, Write, Bash(echo:*)\ndisallowedTools: Write\n---\nGo.",
  });
  expect([
    await run(use, "echo a"),
    await run(use, "echo a; touch x"),
    await run(use, "echo a > x"),
    await run(use, "pwd"),
    await write(use, "x"),
  ]).toEqual(["done", "denied", "denied", "denied", "denied"]);
});

test("opencode's permissions apply, with a bare asterisk too", async () => {
  const text =
    '---\npermission:\n  edit: deny\n  task:\n    *: deny\n  bash:\n    "*": deny\n    "echo *": allow\n---\nGo.';
  const use = await as("o", { ".opencode/agent/o.md": text });
  expect([await run(use, "echo"), await run(use, "echo $(pwd)"), await write(use, "x")]).toEqual([
    "done",
    "denied",
    "denied",
  ]);
  expect((await use("spawn_subagents", { tasks: [{ agent: "worker", prompt: "Go" }] })).status).toBe("denied");
});

test("Copilot's tools are mapped, and Roo's file pattern applies", async () => {
  const copilot = await as("fixer", {
    ".github/agents/fixer.agent.md": "---\nname: CI Fixer\ntools: ['edit/editFiles', 'tracker/*']\n---\nGo.",
  });
  expect([await write(copilot, "x"), await run(copilot, "echo")]).toEqual(["done", "denied"]);
  const roo = await as("docs-keeper", { ".roomodes": fs.readFileSync(join(CASES, "agents/yaml.roomodes")) });
  expect([await write(roo, "docs/a.md"), await write(roo, "a.js")]).toEqual(["done", "denied"]);
});

test("a rule for a domain goes by the address's host, however that is written", async () => {
  const { port } = await startSite({ "/": "Here" });
  const statuses = async (limit, urls) => {
    const files = { ".claude/agents/web.md": `---\n${limit}: WebFetch(domain:localhost)\n---\nBrowse.` };
    const project = tempProject(files, { home: { "settings.json": { trustedHosts: ["localhost", "127.0.0.1"] } } });
    const use = await toolCaller(project, { overrides: { agent: "web" } });
    const results = [];
    for (const url of urls) results.push((await use("fetch_web", { url })).status);
    return results;
  };
  const other = `http://127.0.0.1:${port}/?from=http://localhost/`;
  expect(await statuses("tools", [`http://localhost:${port}`, other])).toEqual(["done", "denied"]);
  expect(await statuses("disallowedTools", [`localhost:${port}`, other])).toEqual(["denied", "done"]);
});

test("an agent that is not for the model to start is refused as a subagent", async () => {
  const use = await as("build", { ".github/agents/ship.md": "---\ndisable-model-invocation: true\n---\nShip." });
  expect((await use("spawn_subagents", { tasks: [{ agent: "ship", prompt: "Go" }] })).text).toContain("Only the user");
});
