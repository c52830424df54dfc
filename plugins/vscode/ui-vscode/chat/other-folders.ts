// VS Code applies its settings and its Workspace Trust only to a window's own folders. This covers a thread of any other.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { Uri, window, workspace as editor } from "vscode";
import { ifPresent, isRecord } from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { SECTION, workspaceValues } from "../window/settings.ts";

const TRUST = "Trust and Continue";
const trusted = new Set<string>();

const isInWindow = (folder: string): boolean => editor.getWorkspaceFolder(Uri.file(folder)) !== undefined;

/** Like VS Code, this uses what it can read of a file that has errors. */
function valuesIn(path: string, host: Host): SettingOverrides {
  const all: unknown = parse(ifPresent(() => readFileSync(path, "utf8")) ?? "");
  if (!isRecord(all)) return {};
  const nested = isRecord(all[SECTION]) ? all[SECTION] : {};
  const entries = Object.keys(host.settings.schemas).map((key) => [key, all[`${SECTION}.${key}`] ?? nested[key]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null)) as SettingOverrides;
}

export function editorSettingsOf(folder: string, host: Host): NonNullable<Workspace["untrustedSettings"]> {
  const [path, address] = [join(folder, ".vscode", "settings.json"), Uri.file(folder)];
  const isRoot = editor.getWorkspaceFolder(address)?.uri.fsPath === address.fsPath;
  return { path, values: isRoot ? workspaceValues(host, address) : valuesIn(path, host) };
}

/** An extension cannot find out whether the user trusts a folder that is not open, so this asks, once in each window. */
export async function mayRunIn({ configRoot: folder }: Workspace, own: Workspace): Promise<boolean> {
  if (folder === own.configRoot || trusted.has(folder) || isInWindow(folder)) return true;
  const detail = `${folder} is not open in this window. The agent would work there with this window's tools and keys.`;
  if (await window.showWarningMessage("Do you trust this thread's folder?", { modal: true, detail }, TRUST))
    trusted.add(folder);
  return trusted.has(folder);
}
