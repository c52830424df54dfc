import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyChanges, outdatedKeys } from "../../../../plugins/vscode/ui-vscode/window/sync-settings.ts";
import { REPO, tempProject } from "../../../support/project.ts";

test("VS Code's Settings editor claims no value that the user did not set there", () => {
  const { configuration, commands } = JSON.parse(fs.readFileSync(join(REPO, "dist/package.json"), "utf8")).contributes;
  for (const [key, setting] of Object.entries(configuration.properties)) {
    expect(setting.default, key).toBeNull();
    expect(setting.type, key).toContain("null");
    // A boolean without choices is drawn as a checkbox, which claims "off".
    if (setting.enum || setting.type.includes("boolean"))
      expect([setting.enum[0], setting.enumItemLabels[0]], key).toEqual([null, "Not set here"]);
    expect(commands.map(({ command }) => command)).toContain(/\(command:(.+?)\)/.exec(setting.markdownDescription)[1]);
  }
});

/** One home folder. Machines share VS Code's values, as they do through Settings Sync. */
async function machine(home = {}) {
  const project = tempProject({}, { home });
  const { host } = await project.open();
  const record = join(project.userFolder, "written-settings.json");
  const errors = [];
  return {
    project,
    host,
    errors,
    copy: (values) => copyChanges(host, record, values, (error) => errors.push(error.message)),
    outdated: (values) => outdatedKeys(host, record, values),
  };
}

test("a value that was changed elsewhere is withdrawn from VS Code, and other machines keep theirs", async () => {
  const [laptop, server] = [await machine({ "settings.json": { Command_Denylist: ["curl"] } }), await machine()];
  const values = { approvalMode: "Auto edits", commandDenylist: ["rm"], maxSteps: 6 };
  for (const each of [laptop, server]) await each.copy(values);
  expect(laptop.host.settings.get("commandDenylist")).toEqual(["curl", "rm"]);
  expect(await laptop.outdated(values)).toEqual([]);

  await laptop.host.saveSetting("approvalMode", "open");
  await laptop.host.saveSetting("commandDenylist", undefined);
  expect((await laptop.outdated(values)).sort()).toEqual(["approvalMode", "commandDenylist"]);
  // A value that waits to be copied is newer than the home folder's.
  expect(await laptop.outdated({ approvalMode: "ask" })).toEqual([]);

  const withdrawn = { approvalMode: null, commandDenylist: null, maxSteps: 6 };
  for (const each of [laptop, server]) await each.copy(withdrawn);
  expect(await laptop.outdated(withdrawn)).toEqual([]);
  expect(laptop.host.settings.get("approvalMode")).toBe("open");
  expect(server.host.settings.get("approvalMode")).toBe("auto-edits");
  expect(server.host.settings.get("commandDenylist")).toEqual(["rm"]);

  // The earlier value can be chosen again, a reset is copied, and an invalid value stays in VS Code to be fixed.
  const next = { approvalMode: "auto-edits", maxCost: -1 };
  await laptop.copy(next);
  expect(laptop.host.settings.get("approvalMode")).toBe("auto-edits");
  expect(laptop.host.settings.origin("maxSteps")).toBe("default");
  expect(laptop.errors).toEqual([expect.stringContaining("maxCost")]);
  expect(await laptop.outdated(next)).toEqual([]);
});
