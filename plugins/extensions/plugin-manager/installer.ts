import { dirname, join } from "node:path";
import { actionsOf, inject, injectable, renamedLines, SleepyError } from "#kernel/api";
import { type BundleManifest, BUNDLES } from "#kernel/contracts/bundles";
import type { CommandResult } from "#kernel/contracts/commands";
import { HOST, type Manifest, type PluginStatus, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { PluginFacts, PluginInstaller, PreparedPlugin } from "#kernel/contracts/plugin-installer";
import {
  type FetchedPlugin,
  type FetchOptions,
  PLUGIN_SOURCES,
  type PluginSources,
} from "#kernel/contracts/plugin-sources";
import { TEAM_PLUGINS } from "#kernel/contracts/team-plugins";
import { freeId, withFreeServerNames } from "./bundle-names.ts";
import { changesOf } from "./changes.ts";
import { forgetDisabled, isIndispensable } from "./manage.ts";
import { ORIGIN_FILE, originOf, originToUpdate } from "./origin.ts";
import { factsOf, previewOf, runsOf, section, withoutTokens } from "./preview.ts";
import { ownManifestOf, writePlugin } from "./store.ts";

/** A marketplace is written by its name once it is added, and by its address before that. */
async function installedFrom(
  source: string,
  present: PluginStatus[],
  sources: PluginSources,
): Promise<PluginStatus | undefined> {
  const spelledOut = (each: string): Promise<string> => sources.shareable(each).catch(() => each);
  const wanted = await spelledOut(source);
  for (const plugin of present) {
    const origin = originOf(plugin);
    if (origin && (origin.source === source || (await spelledOut(origin.source)) === wanted)) return plugin;
  }
  return undefined;
}

function noticesOf(
  manifest: Manifest,
  ownName: string,
  { leftOut }: FetchedPlugin,
  present: PluginStatus[],
  isReinstall: boolean,
): string[] {
  const replaced = present.findLast(({ id }) => id === manifest.id);
  const from = replaced && originOf(replaced)?.source;
  return [
    manifest.id !== ownName && `Its id is ${manifest.id}, because another plugin is called ${ownName}.`,
    isReinstall && "You have this plugin already. It will be replaced by this version.",
    !!replaced &&
      !isReinstall &&
      `This plugin replaces the ${replaced.source} plugin with the same id${from ? `, which came from ${from}, and gets its data` : ""}.`,
    ...(manifest.bundle ? [] : leftOut.map(({ path, reason }) => `${path} is left out. ${reason}`)),
  ].filter((line) => line !== false);
}

/** A bundle that loads in every folder goes on doing so when a project asks for it too. */
function projectsWith(project: string, old: PluginStatus | undefined): string[] | undefined {
  const before = old ? old.manifest?.bundle?.projects : [];
  return before && [...new Set([...before, project])];
}

/**
 * The files stay in memory until the install, so the source cannot change after the user has seen the preview. A bundle
 * that is being updated keeps its id and its projects, even if its author has renamed it.
 */
export async function prepare(
  source: string,
  options: FetchOptions,
  workspace: Workspace,
  updated?: PluginStatus,
): Promise<PreparedPlugin> {
  const host = await workspace.get(HOST);
  const sources = await workspace.get(PLUGIN_SOURCES);
  const fetched = await sources.fetch(source, options);
  const { manifest: bundle, files = fetched.files } = (await (await workspace.get(BUNDLES)).adapt(fetched)) ?? {};
  const plugin = { ...fetched, files: files.filter(({ path }) => path !== ORIGIN_FILE) };
  const present = workspace.plugins();
  const earlier = updated ?? (await installedFrom(plugin.source, present, sources));
  const named = (own: BundleManifest): Manifest =>
    withFreeServerNames({ ...own, id: earlier?.id ?? freeId(own.id, plugin.source, present) }, present);
  const manifest = bundle ? named(bundle) : await ownManifestOf(plugin, host);
  const installedNow = (): PluginStatus | undefined =>
    workspace.plugins().find(({ path }) => dirname(path) === join(host.home, "plugins", manifest.id));
  const installed = installedNow();
  const isReinstall = earlier?.id === manifest.id;
  const notices = noticesOf(manifest, (bundle ?? manifest).id, plugin, present, isReinstall);
  const shown = await withoutTokens(manifest, workspace);
  const shownBefore = installed?.manifest && (await withoutTokens(installed.manifest, workspace));
  return {
    id: manifest.id,
    source: plugin.source,
    commit: plugin.commit,
    manifest,
    preview: previewOf(shown, plugin, present, notices),
    facts: factsOf(shown, present, notices),
    files: plugin.files,
    isReinstall,
    runs: runsOf(manifest),
    changes: installed && changesOf({ ...installed, manifest: shownBefore }, shown, plugin.files),
    async install({ project } = {}) {
      const old = installedNow();
      const kept = updated?.manifest?.bundle?.projects;
      const scoped = manifest.bundle && { ...manifest.bundle, projects: project ? projectsWith(project, old) : kept };
      const place = writePlugin({ ...manifest, bundle: scoped }, plugin, host.home, old);
      await workspace.reload();
      const status = installedNow();
      if (status) return status;
      throw new SleepyError({
        code: "plugin.unwritable",
        problem: `${place} was deleted during the install.`,
        next: "Install the plugin again.",
      });
    },
  };
}

export async function prepareUpdate(
  old: PluginStatus,
  options: FetchOptions,
  workspace: Workspace,
): Promise<PreparedPlugin> {
  return prepare(originToUpdate(old).source, { ...options, refresh: true, recorded: true }, workspace, old);
}

/** Installs it, and says which names got a prefix because of that. */
async function installed(
  plugin: PreparedPlugin,
  workspace: Workspace,
  project?: string,
): Promise<PluginStatus & { renamed: string[] }> {
  const before = await renamedLines(workspace);
  const status = await plugin.install({ project });
  const renamed = (await renamedLines(workspace)).filter((line) => !before.includes(line));
  return { ...status, renamed: section("These names are used more than once, so they now have a prefix:", renamed) };
}

export async function applyUpdate(plugin: PreparedPlugin, old: PluginStatus, workspace: Workspace): Promise<string> {
  const { renamed } = await installed(plugin, workspace);
  const pinned = old.manifest?.bundle?.projects
    ? " A project may list the older commit. To change that, install it there with --project."
    : "";
  return [`Updated ${plugin.id}.${pinned}`, ...renamed].join("\n");
}

/** Fails if the project cannot list the plugin, so that the user is not asked in vain. The returned function installs it. */
export async function planInstall(
  plugin: PreparedPlugin,
  workspace: Workspace,
  project?: string,
): Promise<() => Promise<CommandResult>> {
  const list = project ? await (await workspace.get(TEAM_PLUGINS)).prepareListing(plugin) : undefined;
  const { id, commit, manifest } = plugin;
  return async () => {
    await forgetDisabled(id, workspace, "user");
    const { state, reason, path, renamed } = await installed(plugin, workspace, project);
    const notes = [...((await list?.()) ?? []), ...renamed];
    const place = manifest.bundle ? "" : ` in ${dirname(path)}`;
    return {
      text: [`Installed ${id}${place}.${reason ? ` The plugin is ${state}: ${reason}` : ""}`, ...notes].join("\n"),
      json: { name: id, path, commit, state, skipped: manifest.bundle?.skipped },
      actions: actionsOf(...(await workspace.problems()).filter((problem) => problem.plugin === id)),
    };
  };
}

@injectable()
export class Installer implements PluginInstaller {
  readonly originOf = originOf;
  readonly isIndispensable = isIndispensable;

  constructor(@inject(WORKSPACE) private readonly workspace: Workspace) {}

  prepare(source: string, options: FetchOptions = {}): Promise<PreparedPlugin> {
    return prepare(source, options, this.workspace);
  }

  prepareUpdate(plugin: PluginStatus, signal?: AbortSignal): Promise<PreparedPlugin> {
    return prepareUpdate(plugin, { signal }, this.workspace);
  }

  applyUpdate(plugin: PreparedPlugin, old: PluginStatus): Promise<string> {
    return applyUpdate(plugin, old, this.workspace);
  }

  async install(plugin: PreparedPlugin, { project = false } = {}): Promise<CommandResult> {
    return (await planInstall(plugin, this.workspace, project ? this.workspace.configRoot : undefined))();
  }

  factsOf(manifest: Manifest): PluginFacts {
    return factsOf(manifest, this.workspace.plugins());
  }
}
