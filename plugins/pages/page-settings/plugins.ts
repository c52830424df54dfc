import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { SleepyError } from "#kernel/api";
import { BUNDLE_FORMATS } from "#kernel/contracts/bundles";
import type { Manifest, PluginStatus, Workspace } from "#kernel/contracts/kernel";
import { MCP, type McpEntry } from "#kernel/contracts/mcp";
import { PAGE_LIST, type PageAct, type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";
import { type PluginFacts, PLUGIN_INSTALLER } from "#kernel/contracts/plugin-installer";
import type { SavedIn } from "#kernel/contracts/setting-sources";

export interface PluginView extends Omit<PluginStatus, "manifest" | "folders"> {
  version?: string;
  /** For a bundle, the program that it was made for. */
  format?: string;
  /** Where it was installed from. */
  origin?: string;
  /** The pages, or the commands behind their buttons, need it. */
  isNeeded: boolean;
  /** The commands take an id, and that means another plugin, which has a higher priority. */
  isOutranked: boolean;
  /** Without one, it has no id to disable. */
  hasManifest: boolean;
  problems: PageProblem[];
}

async function plugins(_: undefined, { workspace, client }: PageRead): Promise<PluginView[]> {
  await workspace.checkPlugins();
  const installer = await workspace.find(PLUGIN_INSTALLER);
  const [all, problems] = [workspace.plugins(), await workspace.problems()];
  const winners = new Map(all.map((plugin) => [plugin.id, plugin]));
  return all.map((plugin) => {
    const { manifest, folders: _folders, ...status } = plugin;
    const isPage = plugin.source === "built-in" && !!manifest?.contributes?.[PAGE_LIST];
    const own = problems.filter((each) => each.plugin === plugin.id && each.path.startsWith(dirname(plugin.path)));
    return {
      ...status,
      version: manifest?.version?.toString(),
      format: manifest?.bundle && BUNDLE_FORMATS[manifest.bundle.format],
      origin: installer?.originOf(plugin)?.source.replace(/(?<=:\/\/)[^/]*@/, ""),
      isNeeded: isPage || !!installer?.isIndispensable(plugin.id),
      isOutranked: winners.get(plugin.id) !== plugin,
      hasManifest: !!manifest,
      problems: pageProblems(own, client),
    };
  });
}

function pluginAt(path: string, workspace: Workspace): PluginStatus {
  const plugin = workspace.plugins().find((each) => each.path === path);
  if (plugin) return plugin;
  throw new SleepyError({ code: "usage.unknown-plugin", problem: "This plugin no longer exists." });
}

/** A server's entry may have a token in it. While MCP is off, no server runs. */
async function withoutSecrets(manifest: Manifest, workspace: Workspace): Promise<Manifest> {
  const { mcpServers, ...others } = manifest.contributes ?? {};
  const editor = mcpServers && (await (await workspace.find(MCP))?.editor());
  if (!editor) return { ...manifest, contributes: others };
  const shown = mcpServers.map(async (server) => ({
    ...(await editor.shown(server as McpEntry)),
    name: server.name,
    literal: server.literal,
  }));
  return { ...manifest, contributes: { ...others, mcpServers: await Promise.all(shown) } };
}

/** A built-in plugin's manifest is not read at run time, so it is shown and not opened for editing. */
async function pluginFacts(path: string, { workspace }: PageRead): Promise<{ facts?: PluginFacts; manifest?: string }> {
  const { manifest, source } = pluginAt(path, workspace);
  const installer = await workspace.find(PLUGIN_INSTALLER);
  return {
    facts: manifest && installer?.factsOf(await withoutSecrets(manifest, workspace)),
    manifest: source === "built-in" ? await readFile(path, "utf8") : undefined,
  };
}

async function switchPlugin({ id, on }: { id: string; on: boolean }, { command, notify }: PageAct): Promise<void> {
  const { text, json } = await command([on ? "plugins enable" : "plugins disable", id]);
  // The switch itself shows all but this.
  if (text && json.stopped.length) notify(text);
}

async function updatePlugin(id: string | undefined, { perform }: PageAct): Promise<void> {
  await perform(id ? ["plugins update", id] : ["plugins update"]);
}

async function removePlugin(id: string, { command, notify }: PageAct): Promise<boolean> {
  const { text, exitCode } = await command(["plugins remove", id]);
  if (text && !exitCode) notify(text);
  return !exitCode;
}

async function trustPlugin(path: string, { workspace, command }: PageAct): Promise<void> {
  await command(["trust", dirname(pluginAt(path, workspace).path)]);
}

/** Opens its code, and returns the path of its manifest. */
async function newPlugin({ name, where }: { name: string; where: SavedIn }, call: PageAct): Promise<string> {
  const { json, open } = await call.command(["plugins new", ...(where === "user" ? ["--user"] : []), "--", name]);
  if (open) await call.client.openFile(open);
  return json?.path ?? "";
}

export const pluginReads = { plugins, pluginFacts };
export const pluginActs = { switchPlugin, updatePlugin, removePlugin, trustPlugin, newPlugin };
