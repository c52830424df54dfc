import { existsSync } from "node:fs";
import { parseJsonc, readText, saveFile, SleepyError } from "#kernel/api";
import { type PageAct, type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";
import { RESTRICTIONS } from "#kernel/contracts/restrictions";
import { layerOf, type SavedIn } from "#kernel/contracts/setting-sources";
import { requireReadableFile } from "#kernel/contracts/readable-settings";
import { type SettingView, settingView } from "./setting-view.ts";

export interface SettingViews {
  items: SettingView[];
  /** False if the open folder is the user's own, whose `.sleepycode` is the home folder. */
  hasProject: boolean;
}

export function settings(_: undefined, { workspace }: PageRead): SettingViews {
  const schemas = Object.entries(workspace.settings.schemas).filter(([key]) => key !== "version");
  return {
    items: schemas
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([key, schema]) => settingView(key, schema, workspace.settings)),
    hasProject: layerOf("workspace", workspace.settings) !== undefined,
  };
}

export async function problems(_: undefined, { workspace, client }: PageRead): Promise<PageProblem[]> {
  const ofNames = await (await workspace.find(RESTRICTIONS))?.problems(workspace, ["settings"]);
  return pageProblems([...workspace.settings.problems, ...(ofNames ?? [])], client);
}

/** With no `value`, the key is removed from the file. */
export async function saveSetting(
  { key, value, where }: { key: string; value?: unknown; where: SavedIn },
  { host, workspace, command }: PageAct,
): Promise<void> {
  const schema = workspace.settings.schemas[key];
  const [mistake] = schema && value !== undefined ? await host.validate(schema, value) : [];
  if (mistake) throw new SleepyError({ code: "usage.invalid-values", problem: `Not saved. ${mistake.message}` });
  if (schema?.type === "array" || schema?.type === "object") requireReadableFile(where, workspace.settings);
  if (where === "workspace") return workspace.saveSetting(key, value, where);
  // This command also makes the open chat follow.
  if (key === "approvalMode" && typeof value === "string") await command(["permissions default", value]);
  else await host.saveSetting(key, value).then(() => workspace.reload());
}

export async function openSettingsFile(
  { where, key }: { where: SavedIn; key?: string },
  { workspace, client }: PageAct,
): Promise<void> {
  const path = layerOf(where, workspace.settings)?.path;
  if (!path) return;
  if (!existsSync(path)) await saveFile(path, "{\n}\n");
  const document = await parseJsonc(readText(path)).catch(() => undefined);
  await client.openFile(path, key === undefined ? undefined : document?.lineOf([key]));
}

export async function openMemory(_: undefined, { perform }: PageAct): Promise<void> {
  await perform(["memory"]);
}
