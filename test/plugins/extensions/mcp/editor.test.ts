import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { ODD, withServers } from "./support.ts";

async function editing(project) {
  const { workspace } = await project.open();
  const mcp = await workspace.get("mcp");
  const editor = await mcp.editor();
  const inHome = (name) => fs.readFileSync(join(project.home, name), "utf8");
  const named = async (name) => (await editor.list()).items.find((item) => item.name === name);
  return { workspace, mcp, editor, inHome, named };
}
const fieldsOf = (work) => work.then(undefined, ({ record }) => record.details?.fields ?? record.problem);

test("no secret of a file is shown, in an entry, a server's error or a parser's message", async () => {
  const echo = "console.error('refused', process.env.API_TOKEN, process.env.PIN); process.exit(1)";
  const servers = {
    local: {
      command: process.execPath,
      args: ["-e", echo, "--", "--token", "ss-1-secret", `hf${"_"}${"s".repeat(34)}`],
      env: { API_TOKEN: "ss-2-secret", PIN: "${input:PIN}", DB: "pg://me:ss-3@${HOST:-db}", B: "${MY_KEY:-ss-4}" },
    },
    remote: {
      url: "http://127.0.0.1:1/mcp?api_key=ss-5",
      headers: { Authorization: "Bearer ss-6" },
      oauth: { clientSecret: "ss-7" },
      vendorToken: "ss-8",
    },
  };
  const project = tempProject({ ".mcp.json": '{ "a": { "env": { "TOKEN" "ss-9" } } }' }, withServers(servers));
  await project.run(["mcp", "login", "local"], { env: { PIN: "ss-0-secret" } });
  const { mcp, editor } = await editing(project);
  expect((await mcp.connect("local")).error).toContain("refused [redacted] [redacted]");
  const shown = await editor.list();
  expect(JSON.stringify(shown)).not.toMatch(/ss-\d|hf_/);
  expect(shown.items[1].entry.headers).toEqual({ Authorization: "${hidden:Authorization}" });
  expect(shown.problems.map(({ message }) => message)).toContain("This is not valid JSON: colon expected.");
});

test("a change keeps comments, other keys and stored values, and new secrets go to the store", async () => {
  const text = `{ "mcpServers": {
  // Mine
  "odd": {
    "command": ${JSON.stringify(ODD.command)},
    "args": ${JSON.stringify(ODD.args)},
    "env": {
      "OLD_TOKEN": "written-by-hand", // Expires in May
      "MODE": "slow"
    },
    "disabled": true,
    "dev": { "watch": "src" }
  }
} }`;
  const project = tempProject({}, { home: { "mcp.json": text } });
  const { editor, inHome, named } = await editing(project);
  const { env } = (await named("odd")).entry;
  await editor.change("odd", { enabled: null, env: { OLD_TOKEN: env.OLD_TOKEN, NEW_KEY: "k-1" } });
  await editor.change("odd", { args: [...ODD.args, "--fast"] });
  for (const part of ["// Mine", '"written-by-hand", // Expires in May', '"dev"', "${input:NEW_KEY}"])
    expect(inHome("mcp.json")).toContain(part);
  expect(inHome("mcp.json")).not.toMatch(/disabled|MODE|k-1/);

  await Promise.all([editor.switchTool("odd", "crash", false), editor.switchTool("odd", "started", false)]);
  await editor.switchTool("odd", "started", true);
  const model = await scriptedModel([call("mcp__odd__crash"), call("mcp__odd__started")]);
  await project.run(["-y", "Go"], { model });
  expect(project.events("tool-result")[0].text).toMatch(/no tool|unknown/i);
  expect(JSON.parse(model.lastToolResult())).toMatchObject({ args: ["--fast"], env: { NEW_KEY: "k-1" } });

  await editor.change("odd", { env: null });
  expect(inHome("credentials.json")).not.toContain("k-1");
});

test("a stored value stays on its host, and mistakes and other programs' files are refused", async () => {
  const project = tempProject({ ".mcp.json": { mcpServers: { theirs: ODD } } });
  await project.run(["trust", "-y"]);
  const { mcp, editor, inHome } = await editing(project);
  await editor.add("docs", { url: "http://127.0.0.1:1/a", headers: { Authorization: "Bearer t-1" } }, "user");
  await editor.change("docs", { url: "http://127.0.0.1:1/b" });
  expect((await mcp.connect("docs")).state).toBe("failed");
  await editor.change("docs", { url: "http://localhost:1/b" });
  expect((await mcp.connect("docs")).state).toBe("needs-login");
  expect(inHome("credentials.json")).not.toContain("t-1");

  const keysOf = async (work) => Object.keys(await fieldsOf(work)).sort();
  expect(await keysOf(editor.add(" ", {}, "user"))).toEqual(["command", "name", "url"]);
  expect(await keysOf(editor.add("docs", { url: "docs", headers: { "A B": "" } }, "user"))).toEqual([
    "headers",
    "name",
    "url",
  ]);
  expect(await keysOf(editor.change("docs", { connectSeconds: -1 }))).toEqual(["connectSeconds"]);
  expect(await keysOf(editor.change("docs", { headers: { A: "${hidden:gone}" } }))).toEqual(["headers"]);
  expect(await fieldsOf(editor.change("theirs", { enabled: false }))).toContain("not one of SleepyCode's own");
});

test("a dismissed question ends a command quietly, and nothing is saved", async () => {
  const project = tempProject({}, withServers({ odd: { ...ODD, env: { A: "${input:A}", B: "${input:B}" } } }));
  const { workspace } = await project.open();
  const commands = await workspace.get("commands");
  const dismissing = (line, ...answers) =>
    commands.runSlash(line, {
      workspace,
      dialogs: { interactive: true, input: async () => answers.shift() },
      signal: new AbortController().signal,
    });
  for (const line of ["mcp add", "mcp add x", "mcp add sqlite", "mcp add github", "plugins new", "plugins install"])
    expect(await dismissing(`/${line}`), line).toEqual({});
  expect(await dismissing("/mcp login odd", "first")).toEqual({});
  expect([project.has(".sleepycode"), fs.existsSync(join(project.home, "credentials.json"))]).toEqual([false, false]);
  expect((await project.run(["plugins", "new"])).status).toBe(2);
});

test("a secret stays hidden under a new name, and an empty list of tools is kept", async () => {
  const { editor, named } = await editing(
    tempProject({}, withServers({ odd: { ...ODD, env: { API_KEY: "by-hand" } } })),
  );
  await editor.change("odd", { env: { FOO: (await named("odd")).entry.env.API_KEY }, includeTools: [] });
  expect((await named("odd")).entry).toMatchObject({ env: { FOO: "${input:secret}" }, includeTools: [] });
});
