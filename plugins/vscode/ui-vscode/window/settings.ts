import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Uri, workspace as editor } from "vscode";
import { ifPresent, parseJsonc, readText, saveFile } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { mergeSetting } from "./merge-setting.ts";

export const SECTION = "sleepycode";

function editorValues(host: Host, folder?: Uri): SettingOverrides {
  const configuration = editor.getConfiguration(SECTION, folder);
  const entries = Object.keys(host.settings.schemas).map((key): [string, unknown] => {
    const { globalValue, workspaceValue, workspaceFolderValue } = configuration.inspect(key) ?? {};
    return [key, folder ? (workspaceFolderValue ?? workspaceValue) : globalValue];
  });
  // VS Code's objects have no prototype, and would never equal those read from a file.
  return JSON.parse(
    JSON.stringify(Object.fromEntries(entries.filter(([, value]) => value !== null))),
  ) as SettingOverrides;
}

/** What a repository's own VS Code settings say. The kernel lets them tighten policy but not loosen it. */
export function workspaceValues(host: Host, folder: Uri): SettingOverrides {
  return editorValues(host, folder);
}

async function readValues(path: string): Promise<SettingOverrides> {
  const text = ifPresent(() => readText(path));
  return text ? ((await parseJsonc(text)).value as SettingOverrides) : {};
}

/** Copies changes to the user's `sleepycode.*` settings into the SleepyCode home folder, where the terminal reads them too. */
export async function writeThrough(host: Host, storage: Uri, report: (error: unknown) => void): Promise<void> {
  const record = join(storage.fsPath, "written-settings.json");
  const written = ((await readValues(record)).values ?? {}) as SettingOverrides;
  const values = editorValues(host);
  const changed = Object.keys(host.settings.schemas).filter((key) => !isDeepStrictEqual(values[key], written[key]));
  if (!changed.length) return;
  const home = await readValues(join(host.home, "settings.json"));
  for (const key of changed) {
    try {
      await host.saveSetting(key, mergeSetting(host.settings.schemas[key], home[key], written[key], values[key]));
      written[key] = values[key];
    } catch (error) {
      report(error);
    }
  }
  await saveFile(record, JSON.stringify({ version: 1, values: written }), 0o600);
}
