import { parse } from "node:path";
import { CONFIG_FILES, type ConfigFiles, type KeyChanges } from "#kernel/contracts/config-files";
import { type Hook, HOOKS } from "#kernel/contracts/hooks";
import type { Source } from "#kernel/contracts/kernel";
import { type PageAct, type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";
import type { JsonSchema } from "#kernel/contracts/problems";

export interface ListedHook extends Partial<Pick<Hook, "description" | "on" | "match" | "action" | "run">> {
  /** One file may have several hooks. */
  key: string;
  name: string;
  path: string;
  source?: Source;
  plugin?: string;
  isEditable: boolean;
  /** `unloaded`: its file has a mistake, or waits for trust. */
  state: "on" | "off" | "unloaded";
}

export interface HookList {
  items: ListedHook[];
  problems: PageProblem[];
  /** The setting `hooks`. */
  areOn: boolean;
  schema: JsonSchema;
}

export const hookReads = {
  async hooks(_: undefined, { workspace, client, command }: PageRead): Promise<HookList> {
    const { items, problems } = (await command(["hooks list"])).json;
    const files = await workspace.get(CONFIG_FILES);
    const loaded = items.map(
      ({ name = "", description, on, match, action, run, enabled, source, path, plugin }, index): ListedHook => {
        const isEditable = files.isEditable(HOOKS, path);
        const state = enabled === false ? "off" : "on";
        return {
          key: isEditable ? path : `${index}`,
          name: name || on,
          description,
          on,
          match,
          action,
          run,
          source,
          path,
          plugin,
          isEditable,
          state,
        };
      },
    );
    const loadedPaths = new Set(items.map(({ path }) => path));
    const unloaded = [...new Set(problems.map(({ path }) => path))]
      .filter((path) => !loadedPaths.has(path) && files.isEditable(HOOKS, path))
      .map((path): ListedHook => ({ key: path, name: parse(path).name, path, isEditable: true, state: "unloaded" }));
    return {
      items: [...unloaded, ...loaded],
      problems: pageProblems(problems, client),
      areOn: workspace.settings.get("hooks"),
      schema: files.schemaOf(HOOKS),
    };
  },

  async hookFile(path: string, { workspace }: PageRead): Promise<Record<string, unknown> | undefined> {
    const files = await workspace.get(CONFIG_FILES);
    return files.isEditable(HOOKS, path) ? (await files.read(HOOKS, path)).values : undefined;
  },
};

export const hookActs = {
  async createHook(file: Parameters<ConfigFiles["create"]>[1], { workspace }: PageAct): Promise<string> {
    return (await workspace.get(CONFIG_FILES)).create(HOOKS, file);
  },

  async changeHook(
    { path, changes }: { path: string; changes: KeyChanges },
    { workspace, requireSaved }: PageAct,
  ): Promise<void> {
    requireSaved(path);
    await (await workspace.get(CONFIG_FILES)).change(HOOKS, path, changes);
  },

  async removeHook({ name, path }: { name: string; path: string }, { workspace, dialogs }: PageAct): Promise<boolean> {
    if (!(await dialogs.confirm(`Remove the hook "${name}"?`, `This deletes ${path}.`))) return false;
    await (await workspace.get(CONFIG_FILES)).remove(HOOKS, path);
    return true;
  },
};
