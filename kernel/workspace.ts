import { realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { Catalog, type Kernel } from "./catalog.ts";
import { type Scope, WORKSPACE, type Workspace, WORKSPACE_ORIGINS, type WorkspaceOptions } from "./contracts/kernel.ts";
import type { SettingOverrides } from "./contracts/settings.ts";
import type { Disposable } from "./contracts/tokens.ts";
import { ifPresent, SleepyError } from "./util/errors.ts";
import { CONFIG_FOLDER, type Locations } from "./locations.ts";
import { ReloadingScope } from "./reloading-scope.ts";
import { PluginScope } from "./scope.ts";
import { addRestrictions } from "./trust-restrictions.ts";
import { Consents } from "./trust-record.ts";
import { folderKey } from "./util/hash.ts";
import { WorkspaceTrust } from "./trust.ts";

function realFolder(folder: string): string {
  if (ifPresent(() => statSync(folder))?.isDirectory()) return realpathSync.native(folder);
  throw new SleepyError({ code: "usage.no-folder", problem: `${folder} is not a folder.`, next: "Check the path." });
}

/** For a folder that a plugin made in the home, such as a worktree: the folder whose settings and trust apply. */
async function originOf(root: string, host: Scope): Promise<string | undefined> {
  for (const contribution of await host.contributions(WORKSPACE_ORIGINS)) {
    const origin = root.split(sep).includes(contribution.data.folder) && (await contribution.load())(root);
    if (origin) return origin;
  }
  return undefined;
}

export class WorkspaceScope extends ReloadingScope implements Workspace {
  readonly key: string;
  readonly trust: WorkspaceTrust;
  readonly flags: SettingOverrides;

  static async open(
    host: PluginScope,
    kernel: Kernel,
    base: Locations,
    folder: string,
    options: WorkspaceOptions,
  ): Promise<Workspace> {
    const root = realFolder(folder);
    const configRoot = options.configFrom ? realFolder(options.configFrom) : ((await originOf(root, host)) ?? root);
    const own = join(configRoot, CONFIG_FOLDER);
    const config = own === (ifPresent(() => realpathSync.native(base.home)) ?? base.home) ? undefined : own;
    const findLocations = (): Locations => ({
      ...base,
      flags: options.flags ?? {},
      untrustedSettings: options.untrustedSettings?.(),
      workspace: { root: configRoot, config, consents: new Consents(base.home, configRoot) },
    });
    const catalog = await Catalog.read(kernel, findLocations());
    const workspace = new WorkspaceScope(root, configRoot, catalog, kernel, findLocations, host);
    for (const [token, service] of Object.entries(options.services ?? {}))
      workspace.container.registerInstance(token, service);
    await addRestrictions(catalog);
    await workspace.trust.completeRecord();
    return workspace;
  }

  private constructor(
    readonly root: string,
    readonly configRoot: string,
    catalog: Catalog,
    kernel: Kernel,
    findLocations: () => Locations,
    host: PluginScope,
  ) {
    super("workspace", catalog, kernel, findLocations, host);
    this.key = folderKey(root);
    this.flags = catalog.locations.flags;
    this.container.registerInstance(WORKSPACE, this);
    this.trust = new WorkspaceTrust(this, catalog.locations.home, () => this.catalog);
  }

  get untrustedSettings(): Workspace["untrustedSettings"] {
    return this.catalog.locations.untrustedSettings;
  }

  protected override onConsent(path: string): Promise<void> {
    return this.trust.record([path]);
  }

  async openRun(overrides: SettingOverrides = {}): Promise<Scope & Disposable> {
    const layer = await this.catalog.layers.check("run settings", overrides);
    return new PluginScope("run", this.catalog, this, this.catalog.settings.with(layer, "flag"));
  }
}
