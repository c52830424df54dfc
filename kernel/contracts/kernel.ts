import type { FileKind } from "./generated/file-kind.ts";
import type { Manifest } from "./generated/plugin.ts";
import type { JsonSchema, Problem, Violation } from "./problems.ts";
import type { SettingOverrides, Settings } from "./settings.ts";
import type { Disposable, Point, Token, Undo } from "./tokens.ts";

export type { FileKind, Manifest };
export type HostKind = "cli" | "vscode" | "library";
export type ScopeKind = "host" | "workspace" | "run";
/** From the lowest priority to the highest: where names or services collide, the later source wins. */
export type Source = "built-in" | "user" | "workspace";

/** Where a plugin's files are, and where it may keep data that outlives an update. `data` may not exist yet. */
export interface PluginFolders {
  root: string;
  data: string;
}

export interface Contribution<Data, Code = never> {
  /** For a bundle's contribution whose own name is taken, `PLUGIN:NAME`. */
  name: string;
  data: Data;
  source: Source;
  /** The manifest or file that defines it. */
  path: string;
  /** Absent for a loose file, such as an agent. */
  plugin?: string;
  /** For a plugin that is not built in. Its texts and commands name them with variables, such as `${PLUGIN_ROOT}`. */
  folders?: PluginFolders;
  /** Activates the plugin and returns what it bound. */
  load(): Promise<Code>;
}

export interface PluginStatus {
  id: string;
  description: string;
  source: Source;
  path: string;
  /** `ready` plugins become `active` on first use. */
  state: "ready" | "active" | "disabled" | "untrusted" | "other-host" | "other-project" | "replaced" | "broken";
  reason?: string;
  manifest?: Manifest;
  folders?: PluginFolders;
}

/** One view of the plugins: the host's, a workspace's, or the fixed set that a run started with. */
export interface Scope {
  readonly kind: ScopeKind;
  readonly settings: Settings;
  /** A lazy service, listed in the manifest's `uses`. Activates its plugin and what that requires. */
  get<Service>(token: Token<Service>): Promise<Service>;
  /** A service listed in `optional`. As `get`, but undefined when no working plugin provides it. */
  find<Service>(token: Token<Service>): Promise<Service | undefined>;
  /** Sorted by `order`, then as declared. Imports no contributor's code. */
  contributions<Data, Code>(point: Point<Data, Code>): Promise<Contribution<Data, Code>[]>;
  /** The contributions that are not used, because one with a higher priority has the same name. */
  replaced<Data>(point: Point<Data, unknown>): Promise<Omit<Contribution<Data>, "load">[]>;
  /**
   * For a point with `restricts`: what the workspace's files restricted when the user trusted them, and no longer do.
   * The point's owner goes on applying these. `data` has only the name and those keys.
   */
  lapsed<Data>(point: Point<Data, unknown>): Promise<Lapsed<Data>[]>;
  /** The workspace's files that hooks, servers and tasks run. */
  scripts(): Promise<ScriptUse[]>;
  plugins(): PluginStatus[];
  /** Looks for syntax errors in the added plugins, without running them. `plugins` and `problems` then report these too. */
  checkPlugins(): Promise<void>;
  /** With a point, the problems of its files. Without, those of settings and plugins. */
  problems(point?: string): Promise<Problem[]>;
  /** The names of all extension points. */
  points(): string[];
}

export interface ReloadableScope extends Scope, Disposable {
  /** Reads settings, manifests and files again, and disposes the plugins that changed. */
  reload(): Promise<void>;
  onReload(listener: () => void): Undo;
  /** Writes one key to a settings file, keeping its comments, then reloads. Undefined removes the key. */
  saveSetting(key: string | string[], value: unknown, layer?: "user" | "workspace"): Promise<void>;
  /** The folders in which a change needs a `reload`. They need not exist. */
  watchedPaths(): string[];
}

export interface Host extends ReloadableScope {
  readonly hostKind: HostKind;
  readonly version: string;
  /** SLEEPYCODE_HOME. */
  readonly home: string;
  /** The installed product's folder. */
  readonly productRoot: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  openWorkspace(folder: string, options?: WorkspaceOptions): Promise<Workspace>;
  /** Built-in schemas have validators compiled at build time; any other loads Ajv. */
  validate(schema: JsonSchema, value: unknown): Promise<Violation[]>;
  /** Checks a plugin folder without installing or running it. */
  inspectPlugin(folder: string): Promise<{ manifest?: Manifest; problems: Problem[] }>;
  /** Includes the folders in which the user has trusted only some items. */
  trustedFolders(): string[];
}

export interface WorkspaceOptions {
  /** The layer of settings with the highest priority. */
  flags?: SettingOverrides;
  /** For a worktree: the folder whose configuration and trust it takes. */
  configFrom?: string;
  /** Settings that the folder keeps in another program's file, read at each reload. They can only tighten policy. */
  untrustedSettings?: () => { path: string; values: SettingOverrides };
  /** Services that the front end supplies to this workspace alone, by token. Plugins `find` them. */
  services?: Record<string, unknown>;
}

/** `waitsFor` is the script whose change keeps it from loading. Without it, its own file has changed. */
export type Lapsed<Data> = Omit<Contribution<Data>, "load"> & { waitsFor?: string };

/** A script, from the folder that holds the configuration, and the contribution that runs it. */
export interface ScriptUse {
  path: string;
  point: string;
  name: string;
}

/** A file of the workspace that a command runs, or one script of a package, such as `package.json#lint`. */
export interface Script {
  path: string;
  /** A `new` one has never had the user's consent. */
  state: "trusted" | "new" | "changed";
}

/** A file or plugin folder that waits for consent, and what the consent would mean. */
export interface PendingItem {
  path: string;
  state: "new" | "changed" | "removed";
  /** What would apply or run. For a script, what runs it. */
  adds: { point: string; data: Record<string, unknown> }[];
  /** The restrictions that would end. */
  drops: { point: string; data: Record<string, unknown> }[];
  /** The workspace's files that it runs, which the consent covers too. */
  scripts: string[];
  /** Changes with the content of the item or of these scripts. */
  hash: string;
}

export interface Trust {
  readonly trusted: boolean;
  /** Whether the folder is trusted and the user has consented to this file or folder as it is now. */
  allows(path: string): boolean;
  /** Whether the user has consented to some version of this file. */
  knows(path: string): boolean;
  /** Runnable files and plugin folders that are new or changed since consent was given. */
  pending(): Promise<string[]>;
  /** The same items as `pending`, with what the user should see before they consent. */
  review(): Promise<PendingItem[]>;
  /** The workspace's files that a command line would run now, from the workspace root. */
  scriptsOf(command: string): Script[];
  /** Trusts the folder and consents to `paths`, by default all that is pending. */
  grant(paths?: string[]): Promise<void>;
  /** Consents to what the user made or saved themselves, without trusting the rest of the folder. */
  consent(paths: string[]): Promise<void>;
  /** The user's undo or redo has changed `files`. Consents to those that it returned to the version trusted before. */
  followUndo?(files: string[]): Promise<void>;
  revoke(): Promise<void>;
}

export interface Workspace extends ReloadableScope {
  /** Absolute, with links resolved. */
  readonly root: string;
  /** The folder that holds `.sleepycode`: `root`, except in a worktree. */
  readonly configRoot: string;
  /** A file name unique to this folder, for what plugins keep about it in the home. */
  readonly key: string;
  readonly trust: Trust;
  /** The flags that it was opened with. Its worktrees get them too. */
  readonly flags: SettingOverrides;
  /** What `WorkspaceOptions.untrustedSettings` gave at the last reload. */
  readonly untrustedSettings?: { path: string; values: SettingOverrides };
  /** Freezes the current plugins and settings until the result is disposed. */
  openRun(overrides?: SettingOverrides): Promise<Scope & Disposable>;
}

export interface PluginContext {
  readonly manifest: Manifest;
  /** Where the plugin's assets are. */
  readonly folder: string;
  /** The scope that owns this instance. */
  readonly scope: Scope;
  /** For JavaScript, which has no `@inject`: a service in `requires`, or the kernel's host, workspace, scope or settings. */
  get<Service>(token: Token<Service>): Service;
  /** Constructs a class whose parameters are all `@inject`ed with such services. */
  create<Instance>(type: new (...services: never[]) => Instance): Instance;
  provide<Service>(token: Token<Service>, service: NoInfer<Service>): void;
  bind<Code>(point: Point<unknown, Code>, name: string, code: NoInfer<Code>): void;
  /** Run in reverse order on unload, and when activation fails halfway. */
  onDispose(undo: () => unknown): void;
}

export interface PluginModule {
  activate(context: PluginContext): void | Promise<void>;
}

export interface FileReading {
  items: Record<string, unknown>[];
  /** Where each item starts, for messages about it. */
  lines?: (number | undefined)[];
  problems?: Omit<Problem, "path">[];
}

/** Turns a file in another format into contributions. Results are cached, so it must depend on its arguments alone. */
export type FileReader = (text: string, path: string) => FileReading | Promise<FileReading>;

export const HOST: Token<Host> = "host";
export const WORKSPACE: Token<Workspace> = "workspace";
export const SCOPE: Token<Scope> = "scope";
export const FILE_KINDS: Point<FileKind, FileReader> = "fileKinds";
export const POLICY_SETTINGS: Point<{ name: string; settings: SettingOverrides }> = "policySettings";
/** Gives the original folder of a workspace that lies under a folder named `folder`, or undefined if it has none. */
export const WORKSPACE_ORIGINS: Point<{ name: string; folder: string }, (root: string) => string | undefined> =
  "workspaceOrigins";
