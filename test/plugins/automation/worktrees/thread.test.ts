import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";

const FILES = {
  "package.json": { name: "shop", scripts: { prepare: "echo yes > installed.log" } },
  "package-lock.json": { name: "shop", lockfileVersion: 3, packages: { "": { name: "shop" } } },
  ".gitignore": "*.log\n",
};
const OFFLINE = { npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };

test.runIf(hasTerminal)("the REPL starts a thread in a checkout, and one without a message is removed", async () => {
  const project = tempProject(FILES, { git: true });
  const model = await scriptedModel([call("write_file", { path: "new.txt", content: "new\n" }), say("Written.")]);
  const checkouts = async () => JSON.parse((await project.run(["worktrees", "list", "--json"])).stdout).items;
  const start = async () => {
    const terminal = openTerminal(project, ["--approval", "auto-edits"], { model, env: OFFLINE });
    await terminal.sees("Describe your task");
    terminal.enter("/worktrees thread");
    await terminal.sees(/Run npm ci: [^]*SleepyCode .*thread-\w+[^]*approval: /);
    return terminal;
  };

  const used = await start();
  const [{ name }] = await checkouts();
  used.enter(`/worktrees install ${name}`);
  await used.sees(`Installed the packages of ${name}.`);
  used.enter("Write it");
  await used.sees("Written.");
  used.enter("/diff");
  await used.sees(/\+\+\+ .*new\.txt/);
  expect([project.has("new.txt"), project.has("installed.log")]).toEqual([false, false]);

  const unused = await start();
  expect(await checkouts()).toHaveLength(2);
  for (const terminal of [unused, used]) {
    terminal.enter("/exit");
    await terminal.exits(0);
  }
  expect(await checkouts()).toMatchObject([{ name, unsaved: ["new.txt"] }]);

  expect((await project.run(["worktrees", "remove", name, "--discard"])).status).not.toBe(0);
  expect((await project.run(["worktrees", "remove", name, "--discard", "-y"])).stdout).toBe(`Removed ${name}.\n`);
  expect([await checkouts(), project.git("branch", "--list", "sleepycode/*")]).toEqual([[], ""]);

  const prepared = await start();
  fs.writeFileSync(join((await checkouts())[0].folder, "mine.log"), "ignored, but made by hand");
  prepared.enter("/exit");
  await prepared.exits(0);
  expect(await checkouts()).toHaveLength(1);
});
