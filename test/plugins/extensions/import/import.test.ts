import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject, writeFiles } from "../../../support/project.ts";
import { reference } from "../mcp/support.ts";

const TOKEN = "ghp_madeUpToken1234567890";
const write = (path) => call("write_file", { path, content: "new\n" });
const shell = (command) => call("run_command", { command });

/** Every file of the project and the user, with its text. */
function snapshot({ root, userFolder }, wanted = /./) {
  const entries = [root, userFolder].flatMap((folder) =>
    fs.readdirSync(folder, { recursive: true, withFileTypes: true }),
  );
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    paths
      .filter((path) => wanted.test(path) && !path.includes("cache"))
      .map((path) => [path, fs.readFileSync(path, "utf8")]),
  );
}

test("previews AgentCode's files, writes only after a yes, and changes no source", async () => {
  const project = tempProject({
    ".agentcode/settings.json": `\uFEFF${JSON.stringify({
      permissions: { auto_approve: ["read_file", "write_file"], deny: ["git_push"] },
      model: {
        default: "ollama/llama3",
        routing: false,
        light: "gpt-5.6-luna",
        heavy: "gemini/gemini-3.1-pro-preview",
        medium: null,
      },
      limits: { max_iterations: 25, max_output: 50_000, max_search_results: "many" },
      theme: "dark",
    })}`,
    ".agentcode/hooks.json": { post_write_file: `node -e "fs.writeFileSync('hooked', process.env.AGENTCODE_PATH)"` },
    ".sleepycode/settings.json":
      '{\r\n  // Mine\r\n  "sleepycode.max_steps": 7,\r\n  "sleepycode.permissions": { "Deny": ["fetch_web"] },\r\n}',
  });
  writeFiles(project.userFolder, { ".agentcode/settings.json": { limits: { max_file_size: 1_000_000 } } });
  const before = snapshot(project);
  const { stdout } = await project.run(["import", "--dry-run"]);
  expect(stdout).toMatch(/MORE PERMISSIONS:\n.*\n +permissions.allow \+ "write_file"\n +toolOutputMaxChars: 50000\n\n/);
  expect(stdout).toMatch(/RUN PROGRAMS.*\n.*\n +hook post_write_file: node/);
  expect(stdout).toMatch(/Not imported:[^]*ollama\/llama3[^]*This setting is already 7[^]*maxSearchResults[^]*theme/);
  expect(await project.run(["import"])).toMatchObject({ status: 1, stderr: expect.stringContaining("Add -y") });
  expect(snapshot(project)).toEqual(before);

  const imported = await project.run(["import", "-y"]);
  expect(imported).toMatchObject({ status: 0, stdout: expect.stringContaining("sleepycode trust") });
  expect(imported.stderr).toContain("MORE PERMISSIONS");
  expect(before).toMatchObject(snapshot(project, /\.agentcode/));
  expect(project.read(".sleepycode/settings.json")).toContain("// Mine");
  expect((await project.run(["import", "-y"])).stdout).toContain("nothing to import");

  await project.run(["trust"]);
  const { settings } = (await project.open()).workspace;
  expect(settings.get("permissions")).toMatchObject({
    deny: ["fetch_web", "git_push"],
    ask: expect.arrayContaining(["search_text"]),
  });
  expect(settings.get("tiers")).toEqual({
    openai: { light: "gpt-5.6-luna" },
    gemini: { heavy: "gemini-3.1-pro-preview" },
  });
  expect(["maxSteps", "routing", "maxReadBytes"].map((key) => settings.get(key))).toEqual([7, false, 1_000_000]);
  expect((await project.run(["Write"], { model: await scriptedModel([write("a.txt")]) })).status).toBe(0);
  expect(project.read("hooked")).toBe(project.path("a.txt"));
});

test("Claude Code's rules apply afterwards, and no allow rule gets wider", async () => {
  const project = tempProject({
    "private/plan.txt": "hidden words",
    ".mcp.json": { mcpServers: { notes: { command: "notes-server", enabled: false } } },
    ".claude/commands/greet.md": "Greet them.",
    ".claude/settings.json": {
      permissions: {
        allow: ["Bash(echo:*)", "Bash(touch exact)", "Edit(src/**)", "mcp__github", "WebFetch(domain:example.invalid)"],
        ask: ["Bash(echo careful:*)"],
        deny: ["Bash(echo never *)", "Read(./private/**)", "Edit(src/locked.ts)", "Agent(Explore)"],
      },
      env: { API_TOKEN: TOKEN },
    },
  });
  await project.run(["trust"]);
  const { stdout, stderr } = await project.run(["import", "claude", "-y", "--json"]);
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ applied: true, inPlace: { commands: ["greet"], mcpServers: ["notes"] } });
  expect(report.leftOut.map(({ name }) => name)).toEqual([
    "deny Agent(Explore)",
    "allow Bash(touch exact)",
    "allow WebFetch(domain:example.invalid)",
    "env",
  ]);
  expect(stderr).toMatch(/RESTRICTIONS NOT IMPORTED:\n.*\n +deny Agent/);
  expect(stdout + stderr).not.toContain(TOKEN);

  const outcome = async (step) => {
    const { status } = await project.run(["Go"], { model: await scriptedModel([step]) });
    return status === 3 ? "asks" : project.events("tool-result")[0].status === "done" ? "runs" : "refused";
  };
  const outcomes = [];
  for (const step of [shell("echo hi"), write("src/a.ts")]) outcomes.push(await outcome(step));
  for (const step of [shell("echo careful"), shell("touch exact more"), write("b.ts")])
    outcomes.push(await outcome(step));
  for (const step of [shell("echo never"), write("src/locked.ts"), call("read_file", { path: "private/plan.txt" })])
    outcomes.push(await outcome(step));
  expect(outcomes).toEqual(["runs", "runs", "asks", "asks", "asks", "refused", "refused", "refused"]);
});

test("MCP servers come over with their credentials in the secret store", async () => {
  const project = tempProject({
    ".sleepycode/mcp.json": { mine: { command: "my-server" } },
    ".agentcode/mcp.json": {
      mcpServers: { db: { command: "db-server", args: [`postgres://me:${TOKEN}@db.invalid/app`, "--api-key", TOKEN] } },
    },
  });
  writeFiles(project.userFolder, {
    ".claude.json": {
      history: "x".repeat(2_000_000),
      mcpServers: {
        github: {
          type: "stdio",
          command: process.execPath,
          args: [reference("everything")],
          env: { GITHUB_TOKEN: TOKEN, MODE: "fast", API_KEY: "${MY_KEY}" },
        },
        socket: { type: "ws", url: "ws://socket.invalid" },
      },
      projects: {
        [project.root]: {
          mcpServers: {
            docs: { type: "http", url: "https://docs.invalid", headers: { Authorization: `Bearer ${TOKEN}` } },
          },
        },
      },
    },
  });
  const { stdout, stderr } = await project.run(["import", "-y"]);
  const written = snapshot(project, /\.sleepycode.mcp\.json/);
  expect(stdout + stderr + JSON.stringify(written)).not.toContain(TOKEN);
  expect(stderr).toMatch(/MCP server socket: The transport "ws"/);
  expect(Object.keys(JSON.parse(project.read(".sleepycode/mcp.json")))).toEqual(["mine", "db", "docs"]);
  const { env } = JSON.parse(written[join(project.home, "mcp.json")]).mcpServers.github;
  expect(env).toMatchObject({ MODE: "fast", API_KEY: "${MY_KEY}" });
  const model = await scriptedModel([call("load_tools", { group: "mcp__github" }), call("mcp__github__get-env")]);
  await project.run(["-y", "Go"], { model, env: { MY_KEY: "short" } });
  // Only a stored secret is blanked out, so the server was given that and not the placeholder.
  expect(JSON.parse(model.lastToolResult())).toMatchObject({
    GITHUB_TOKEN: "[redacted]",
    MODE: "fast",
    API_KEY: "short",
  });
});

test.each([
  ['{ "permissions": { "deny": ["Bash"', /settings.json:1: This is not valid JSON/],
  [{ permissions: { deny: [{ tool: "Bash" }] } }, /"permissions.deny" must be a list/],
])("an unreadable source stops the whole import", async (settings, message) => {
  const project = tempProject({
    ".claude/settings.json": settings,
    ".claude/settings.local.json": { permissions: { defaultMode: "bypassPermissions" } },
  });
  expect(await project.run(["import", "-y"])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  expect(project.has(".sleepycode")).toBe(false);
});

test("the first SleepyCode's settings, memory and installed skills work with no import", async () => {
  const project = tempProject(
    { ".sleepycode/memory.md": "We use tabs." },
    { home: { "settings.json": { "sleepycode.approvalMode": "edits", "sleepycode.maxSteps": 50 } } },
  );
  writeFiles(project.userFolder, {
    ".config/Code/User/globalStorage/tahsinarafat.sleepycode-agent/skills/haiku/SKILL.md":
      "---\nname: haiku\ndescription: Writes short poems\n---\nGo.",
  });
  const model = await scriptedModel([write("a.txt")]);
  expect((await project.run(["Write"], { model })).status).toBe(0);
  expect(JSON.stringify(model.requests[0].messages)).toContain("We use tabs.");
  expect(JSON.stringify(model.requests[0].messages)).toContain("Writes short poems");
});

test("a denied domain is denied to redirects and the browser too", async () => {
  const project = tempProject({ ".claude/settings.json": { permissions: { deny: ["WebFetch(domain:bad.invalid)"] } } });
  await project.run(["import", "claude", "-y"]);
  expect(JSON.parse(project.read(".sleepycode/settings.json")).hostDenylist).toEqual(["bad.invalid"]);
});
