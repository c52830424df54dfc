import type { CommandResult } from "./commands.ts";
import type { Manifest, PluginStatus } from "./kernel.ts";
import type { FetchedPlugin, FetchOptions, PluginOrigin } from "./plugin-sources.ts";
import type { Token } from "./tokens.ts";

/** The parts of a preview, for a client that lays it out itself. */
export interface PluginFacts {
  /** Whether it has code, and what else to know before an install. */
  notes: string[];
  /** One line for each kind of thing that it adds or uses. */
  adds: string[];
  /** What will run, with which rights, and what is skipped. None is empty. */
  sections: { heading: string; lines: string[] }[];
}

/** A plugin that is fetched and checked. Installing it writes exactly this. */
export interface PreparedPlugin extends PluginOrigin {
  id: string;
  manifest: Manifest;
  /** What it adds, what will run and with which rights, and what is skipped. */
  preview: string;
  facts: PluginFacts;
  files: FetchedPlugin["files"];
  /** The installed plugin with its id came from the same source. */
  isReinstall: boolean;
  /** One line for each hook, server or command that it will run. */
  runs: string[];
  /** How it differs from the installed plugin with its id. Empty if it does not, and absent if there is none. */
  changes?: string;
  /** With `project`, a bundle loads only in that folder and in the other projects that it was installed for. */
  install(options?: { project?: string }): Promise<PluginStatus>;
}

export interface SwitchedPlugin {
  name: string;
  enabled: boolean;
  /** The plugins that can no longer load. */
  stopped: string[];
}

/** Nothing here asks for approval, and nothing of a plugin ever runs. */
export interface PluginInstaller {
  prepare(source: string, options?: FetchOptions): Promise<PreparedPlugin>;
  /** The newest version of an installed plugin. Fails with `usage.no-origin` if it was not installed from a source. */
  prepareUpdate(plugin: PluginStatus, signal?: AbortSignal): Promise<PreparedPlugin>;
  /** Installs what `prepareUpdate(old)` returned, and gives the text to show. */
  applyUpdate(plugin: PreparedPlugin, old: PluginStatus): Promise<string>;
  /** What `plugins install` does after a yes. With `project`, it also lists the bundle for the team. */
  install(plugin: PreparedPlugin, options?: { project?: boolean }): Promise<CommandResult>;
  factsOf(manifest: Manifest): PluginFacts;
  /** Whether an editor needs this plugin in order to enable plugins again. */
  isIndispensable(id: string): boolean;
  /** Undefined for a plugin that was not installed from a source. */
  originOf(plugin: PluginStatus): PluginOrigin | undefined;
}

export const PLUGIN_INSTALLER: Token<PluginInstaller> = "plugin-installer";

declare module "./commands.ts" {
  interface CommandJson {
    /** Undefined if the user dismissed its question. */
    "plugins new": { name: string; path: string } | undefined;
    "plugins enable": SwitchedPlugin;
    "plugins disable": SwitchedPlugin;
  }
}
