import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plugin } from "../../../support/plugins.ts";
import { tempFolder, tempProject, writeFiles } from "../../../support/project.ts";
import { ODD, withServers } from "./support.ts";

const userRules = ({ home }) => JSON.parse(fs.readFileSync(join(home, "settings.json"), "utf8")).permissions;

test("a server's rules go with the last server that has its name, in any folder", async () => {
  const permissions = { deny: ["mcp__odd__crash", "mcp__*__drop"], allow: ["mcp__odd__*", "mcp__kit__pids"] };
  const project = tempProject(
    {
      ".sleepycode/mcp.json": { mcpServers: { odd: ODD, team: ODD } },
      ".sleepycode/settings.json": { permissions: { ask: ["mcp__team__*", "mcp__odd__fail"] } },
    },
    withServers(
      { odd: ODD },
      {
        "settings.json": { permissions },
        ...plugin("kit", { contributes: { mcpServers: [{ name: "kit", ...ODD }] } }),
      },
    ),
  );
  const other = tempFolder();
  writeFiles(other, { ".mcp.json": { mcpServers: { odd: ODD } } });
  const run = async (...words) => (await project.run(words)).stdout;
  await run("trust", "-y");
  await run("--dir", other, "trust", "-y");

  expect(await run("mcp", "remove", "odd")).toContain("stay, because another server may have the same name");
  // The other folder's server now waits for trust, and still counts.
  writeFiles(other, { ".mcp.json": { mcpServers: { odd: { command: "changed" } } } });
  await run("mcp", "remove", "odd");
  expect(userRules(project)).toEqual(permissions);

  writeFiles(other, { ".mcp.json": { mcpServers: {} } });
  await run("mcp", "add", "odd", "--user", "x");
  const unasked = await project.run(["mcp", "remove", "odd"]);
  expect(unasked.stderr).toContain("settings.json: mcp__odd__crash (deny).");
  expect(unasked.stdout).toMatch(/removed from .*: mcp__odd__\* \(allow\)\. .* stay in .*: mcp__odd__crash \(deny\)/);
  expect(userRules(project)).toEqual({ deny: permissions.deny, allow: ["mcp__kit__pids"] });
  await run("mcp", "add", "odd", "--user", "x");
  await run("mcp", "remove", "odd", "-y");
  await run("mcp", "remove", "team", "-y");
  await run("plugins", "remove", "kit", "-y");
  expect(userRules(project)).toEqual({ deny: ["mcp__*__drop"] });
  // A teammate may have their own server with that name.
  expect(JSON.parse(project.read(".sleepycode/settings.json")).permissions).toEqual({ ask: ["mcp__odd__fail"] });
});

test("one server is started alone, and its tools are known after a restart", async () => {
  const marker = { command: process.execPath, args: ["-e", "fs.writeFileSync('started', '')"] };
  const project = tempProject({}, withServers({ odd: { ...ODD, excludeTools: ["crash"] }, marker }));
  const { items } = JSON.parse((await project.run(["mcp", "list", "odd", "--json"])).stdout);
  expect(items).toMatchObject([{ name: "odd", state: "connected" }]);
  const editor = await (await (await project.open()).workspace.get("mcp")).editor();
  const [odd] = (await editor.list()).items;
  expect([odd.state, odd.tools.length, project.has("started")]).toEqual(["idle", 11, false]);
  expect(odd.tools.filter(({ enabled }) => !enabled)).toMatchObject([{ name: "crash", fullName: "mcp__odd__crash" }]);
});

test("a review hides a server's token, but never its command", async () => {
  const server = (token) => ({
    command: "sh",
    args: ["-c", "TOKEN=x; ./run", "--api-key", token],
    env: { KEY: token },
  });
  const kit = (token) =>
    plugin("kit", { contributes: { mcpServers: [{ name: "kit", ...server(token), cwd: token[0] }] } });
  const project = tempProject({ ".mcp.json": { mcpServers: { a: server("a0123456789secret") } } });
  const source = tempFolder();
  const printed = async (...words) => {
    const { stdout, stderr } = await project.run(words);
    return stdout + stderr;
  };
  writeFiles(source, kit("b0123456789secret"));
  const texts = [await printed("trust"), await printed("plugins", "install", join(source, "plugins/kit"), "-y")];
  writeFiles(source, kit("c0123456789secret"));
  for (const text of [...texts, await printed("plugins", "update", "kit")]) {
    expect(text).toMatch(/TOKEN=x; \.\/run.*--api-key.*\(hidden\)/);
    expect(text).not.toContain("secret");
  }
});
