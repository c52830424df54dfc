import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { didYouMean, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import { HOST, type PluginStatus, type Workspace } from "#kernel/contracts/kernel";
import { MCP } from "#kernel/contracts/mcp";
import { inOtherFolders } from "#kernel/contracts/other-folders";
import { type SavedIn, savedValue } from "#kernel/contracts/setting-sources";
import { BUNDLE_SUFFIX } from "./bundle-names.ts";
import { originOf } from "./origin.ts";
import { deletePlugin, foldersToDelete } from "./store.ts";

/** Without these, the command that would turn them on again could not run. */
const REQUIRED = ["cli", "commands", "plugin-manager"];
/** In VS Code, these open or draw the list of plugins, or run its buttons. */
const EDITOR_NEEDS = ["pages", "page-settings", "ui-vscode", "vscode-kit", "vscode-plugins", "vscode-services"];

export const isIndispensable = (id: string): boolean => [...REQUIRED, ...EDITOR_NEEDS].includes(id);

/** If several have the id, the one with the highest priority. */
export function pluginNamed(id: string, workspace: Workspace): PluginStatus {
  const plugins = workspace.plugins();
  const plugin = plugins.findLast((each) => each.id === id.toLowerCase());
  if (plugin) return plugin;
  throw new SleepyError({
    code: "usage.unknown-plugin",
    problem: `There is no plugin "${id}".${didYouMean(
      id,
      plugins.map((each) => each.id),
    )}`,
    actions: [{ label: "List the plugins", command: ["plugins", "list"] }],
  });
}

/** The plugin that was installed as `typed`, which may be its name in a marketplace and not its id. */
function installedAs(typed: string, workspace: Workspace): string {
  const [plugins, wanted] = [workspace.plugins(), typed.toLowerCase()];
  if (plugins.some(({ id }) => id === wanted)) return typed;
  const isSource = (source = ""): boolean => source === wanted || source.startsWith(`${wanted}@`);
  const matches = plugins.filter((plugin) => isSource(originOf(plugin)?.source.toLowerCase()));
  return (matches.length === 1 && matches[0]?.id) || typed;
}

function bundleNamedAs({ id, source }: PluginStatus, workspace: Workspace): PluginStatus | undefined {
  const ids = source === "built-in" ? [id, id + BUNDLE_SUFFIX] : [];
  return workspace.plugins().find((each) => each.manifest?.bundle && ids.includes(each.id));
}

/** A built-in plugin cannot be updated or removed, so its id then means the bundle that has the same name. */
export function installedNamed(typed: string, workspace: Workspace): PluginStatus {
  const plugin = pluginNamed(installedAs(typed, workspace), workspace);
  return bundleNamedAs(plugin, workspace) ?? plugin;
}

export async function switchPlugin(
  { args, workspace }: CommandInput,
  on: boolean,
): Promise<ResultOf<"plugins enable">> {
  const named = pluginNamed(installedAs(args[0] ?? "", workspace), workspace);
  const { id } = named;
  const host = await workspace.get(HOST);
  if (!on && (host.hostKind === "vscode" ? isIndispensable(id) : REQUIRED.includes(id)))
    throw new SleepyError({
      code: "usage.indispensable",
      problem: `"${id}" was not disabled, because SleepyCode needs it to enable plugins again.`,
      next: 'To disable it anyway, add it to the "disabledPlugins" setting.',
    });
  await host.reload();
  // A workspace's list takes the place of the user's, so the change goes to the one that applies.
  const layer = workspace.settings.origin("disabledPlugins") === "workspace" ? "workspace" : "user";
  const others = (layer === "user" ? host : workspace).settings.get("disabledPlugins").filter((each) => each !== id);
  const before = workspace
    .plugins()
    .filter(({ state }) => state === "broken")
    .map((plugin) => plugin.id);
  await workspace.saveSetting("disabledPlugins", on ? others : [...others, id], layer);
  const stopped = workspace
    .plugins()
    .filter((plugin) => plugin.state === "broken" && !before.includes(plugin.id))
    .map((plugin) => plugin.id);
  const [bundle, now] = [bundleNamedAs(named, workspace), pluginNamed(id, workspace)];
  const also = [
    stopped.length && ` These plugins can no longer load: ${stopped.join(", ")}.`,
    bundle && ` That is the built-in plugin. The bundle with this name is ${bundle.id}.`,
    now.state === "other-project" && ` ${now.reason} To have it in every folder, install it again.`,
  ]
    .filter(Boolean)
    .join("");
  return { text: `${id} is ${on ? "enabled" : "disabled"}.${also}`, json: { name: id, enabled: on, stopped } };
}

async function isInOtherFolder(id: string, workspace: Workspace): Promise<boolean> {
  const plugins = await inOtherFolders(await workspace.get(HOST), workspace, (other) => [...other.plugins()]);
  return plugins.some((plugin) => plugin.id === id);
}

/**
 * Takes an id that no plugin has out of `disabledPlugins`, so that the next plugin with it does not start disabled. A
 * project's list may be meant for a teammate's plugin, so it changes only if `upTo` says so.
 */
export async function forgetDisabled(id: string, workspace: Workspace, upTo: SavedIn): Promise<void> {
  await workspace.reload();
  if (workspace.plugins().some((plugin) => plugin.id === id)) return;
  for (const where of new Set<SavedIn>(["user", upTo])) {
    const ids = savedValue("disabledPlugins", where, workspace.settings);
    if (!Array.isArray(ids) || !ids.includes(id)) continue;
    if (where === "user" && (await isInOtherFolder(id, workspace))) continue;
    await workspace.saveSetting(
      "disabledPlugins",
      ids.filter((each) => each !== id),
      where,
    );
  }
}

export async function removePlugin({ args, dialogs, workspace }: CommandInput): Promise<CommandResult> {
  const plugin = installedNamed(args[0] ?? "", workspace);
  const [{ id, source, path }, host] = [plugin, await workspace.get(HOST)];
  if (source === "built-in")
    throw new SleepyError({
      code: "usage.built-in",
      problem: `"${id}" is built in, and cannot be removed.`,
      actions: REQUIRED.includes(id) ? [] : [{ label: "Disable it", command: ["plugins", "disable", id] }],
    });
  const folders = foldersToDelete(plugin, host.home).filter((folder) => existsSync(folder));
  if (
    !(await dialogs.confirm(
      `Delete the plugin "${id}" and its files?`,
      ["These folders will be deleted:", ...folders].join("\n"),
    ))
  )
    return { text: "Nothing was changed.", exitCode: 2 };
  deletePlugin(plugin, host.home);
  if (source === "user") await (await workspace.find(MCP))?.forgetPlugin(id);
  // The user removed it, so a guard that it had must not keep stopping runs.
  await (source === "workspace" ? workspace.trust.consent([dirname(path)]) : workspace.reload());
  await forgetDisabled(id, workspace, source);
  const servers = (plugin.manifest?.contributes?.mcpServers ?? []).flatMap(({ name }) => [name, `${id}:${name}`]);
  const rules = servers.length ? await (await workspace.find(MCP))?.forgetRules?.(servers, source, dialogs) : undefined;
  return { text: [`Removed ${id}.`, ...(rules ?? [])].join(" "), json: { name: id, path } };
}
