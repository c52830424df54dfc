import { join } from "node:path";
import { ConfigurationTarget, type Uri, workspace as editor } from "vscode";
import type { Host } from "#kernel/contracts/kernel";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { copyChanges, outdatedKeys } from "./sync-settings.ts";

export const SECTION = "sleepycode";

function editorValues(host: Host, folder?: Uri): SettingOverrides {
  const configuration = editor.getConfiguration(SECTION, folder);
  const entries = Object.keys(host.settings.schemas).map((key): [string, unknown] => {
    const { globalValue, workspaceValue, workspaceFolderValue } = configuration.inspect(key) ?? {};
    return [key, folder ? (workspaceFolderValue ?? workspaceValue ?? undefined) : globalValue];
  });
  // VS Code's objects have no prototype, and would never equal those read from a file.
  return JSON.parse(JSON.stringify(Object.fromEntries(entries))) as SettingOverrides;
}

/** What a repository's own VS Code settings say. The kernel lets them tighten policy but not loosen it. */
export function workspaceValues(host: Host, folder: Uri): SettingOverrides {
  return editorValues(host, folder);
}

const recordIn = (storage: Uri): string => join(storage.fsPath, "written-settings.json");

export function writeThrough(host: Host, storage: Uri, report: (error: unknown) => void): Promise<void> {
  return copyChanges(host, recordIn(storage), editorValues(host), report);
}

/**
 * Sets VS Code's outdated values to null. Settings Sync and remote windows share them with other machines. There, the new
 * value would replace that machine's own, and a removal would count as a reset. Either could end a restriction.
 */
export async function withdrawOutdated(host: Host, storage: Uri): Promise<void> {
  for (const key of await outdatedKeys(host, recordIn(storage), editorValues(host)))
    await editor.getConfiguration(SECTION).update(key, null, ConfigurationTarget.Global);
}
