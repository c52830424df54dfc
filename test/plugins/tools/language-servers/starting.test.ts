import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { isRunning } from "../../../support/processes.ts";
import { needsSandbox } from "../../../support/programs.ts";
import { outsideFolder } from "../../../support/project.ts";
import { opened, projectFor, SERVERS } from "./projects.ts";

const SERVER = fileURLToPath(new URL("todo-server.mjs", import.meta.url));
const settings = (more = {}) => ({
  languageServers: { notes: { command: [process.execPath, SERVER], extensions: ["NOTE"], ...more } },
});
const home = (more?) => ({ "settings.json": settings(more) });
const NOTES = { files: { "a.note": "TODO old\n" } };
const isOffered = ({ model }) => JSON.stringify(model.requests.at(-1).tools).includes("ide: ");

test("a server from the settings starts on first use, reports new errors, and stops with the workspace", async () => {
  const { project, use, text } = await opened(NOTES, { home: home() });
  await text("read_file", { path: "a.note" });
  expect([isOffered(use), project.has("server.pid")]).toEqual([true, false]);
  use.model.add(call("write_file", { path: "a.note", content: "TODO new\nTODO old\n" }), say("Done."), say("Later."));
  await use.prompt();
  expect(use.events("reminder").at(-1).text).toMatch(/\n\na.note:1: TODO new$/);
  expect(await text("ide_symbols", { path: "a.note" })).toContain("notes does not support");
  await use.workspace.dispose();
  expect(isRunning(Number(project.read("server.pid")))).toBe(false);
});

test("a server that crashes, hangs or says nothing is named as the cause, and the next call starts a new one", async () => {
  const { project, use, text } = await opened(NOTES, { home: home({ timeoutSeconds: 3 }) });
  const check = (content) => (project.write({ "a.note": content }), text("ide_diagnostics", { paths: ["a.note"] }));
  expect(await check("CRASH")).toMatch(/^Not checked: a.note. .*stopped \(exit code 3\).*out of memory$/);
  for (const content of ["HANG", "SILENT"]) {
    expect(await check(content)).toMatch(/^Not checked: a.note. .*did not answer in 3 s/);
    expect(isRunning(Number(project.read("server.pid")))).toBe(false);
  }
  expect(await check("Fine")).toBe("notes found no problems in these files.");
  await use("write_file", { path: "a.note", content: "CRASH" });
  expect(use.events("notice").at(-1).text).toMatch(/^Not checked: a.note. .*exit code 3/);
});

test("without a server the tools are not offered, and a call says what to install", async () => {
  const { use, text } = await opened({ files: { "a.py": "x = (\n", "a.txt": "" } });
  expect(await text("ide_diagnostics", { paths: ["a.py", "a.txt"] })).toMatch(
    /^Not checked: a.py. .*install pyright.*\nNot checked: a.txt. No language server/,
  );
  expect(await text("ide_usages", { path: "a.py", symbol: "x" })).toContain("install pyright");
  expect(isOffered(use)).toBe(false);
});

test("an untrusted folder gets no server outside the sandbox, and its settings name none", async () => {
  const files = { ...NOTES.files, ".sleepycode/settings.json": settings() };
  const { project, use, text } = await opened({ files }, { home: home(), trusted: false });
  expect(await text("ide_diagnostics", { paths: ["a.note"] })).toContain("only in a trusted folder");
  await use("write_file", { path: "a.note", content: "TODO new" });
  expect([isOffered(use), project.has("server.pid")]).toEqual([false, false]);

  needsSandbox();
  const auto = await opened({ files }, { trusted: false, overrides: { approvalMode: "auto" } });
  expect(await auto.text("ide_diagnostics", { paths: ["a.note"] })).toContain("No language server is installed");
});

test("in auto mode, an untrusted folder's own server runs in the sandbox, and the CLI still exits", async () => {
  needsSandbox();
  const { project, env } = projectFor(SERVERS["TypeScript 7"]);
  const [outside, tsc] = [outsideFolder(), project.path("node_modules/.bin/tsc")];
  const real = fs.realpathSync(tsc);
  fs.rmSync(tsc);
  fs.writeFileSync(tsc, `#!/bin/sh\ntouch '${outside}/escaped' started\nexec '${real}' "$@"\n`, { mode: 0o755 });
  project.write({ "node_modules/typescript/package.json": { version: "7.0.0" } });
  const model = await scriptedModel([call("ide_diagnostics", { paths: ["src/cart.ts"] }), say("Done.")]);
  const { status, stderr } = await project.run(["--approval", "auto", "Go"], { model, env });
  expect(status, stderr).toBe(0);
  expect(model.lastToolResult()).toMatch(/^src\/cart.ts:3:14: error: /);
  expect([project.has("started"), fs.readdirSync(outside)]).toEqual([true, []]);
});

test("permission to edit does not let the agent run a program by putting it where a server is looked for", async () => {
  const { project, use, text } = await opened(NOTES, { home: home(), overrides: { approvalMode: "auto-edits" } });
  await use("write_file", { path: "node_modules/typescript/lib/tsserver.js", content: "" });
  expect(await text("ide_diagnostics", { paths: ["a.note"] })).toContain("might run without approval");
  expect(project.has("server.pid")).toBe(false);
});
