import { realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { Catalog, type Kernel } from "./catalog.ts";
import { type Scope, WORKSPACE, type Workspace, WORKSPACE_ORIGINS, type WorkspaceOptions } from "./contracts/kernel.ts";
import type { SettingOverrides } from "./contracts/settings.ts";
import type { Disposable } from "./contracts/tokens.ts";
import { ifPresent, SleepyError } from "./util/errors.ts";
import { CONFIG_FOLDER, type Places } from "./places.ts";
import { ReloadingScope } from "./reloading-scope.ts";
import { PluginScope } from "./scope.ts";
import { Consents, folderKey } from "./trust.ts";
import { WorkspaceTrust } from "./workspace-trust.ts";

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
    base: Places,
    folder: string,
    options: WorkspaceOptions,
  ): Promise<Workspace> {
    const root = realFolder(folder);
    const configRoot = options.configFrom ? realFolder(options.configFrom) : ((await originOf(root, host)) ?? root);
    const config = join(configRoot, CONFIG_FOLDER);
    const isHome = config === (ifPresent(() => realpathSync.native(base.home)) ?? base.home);
    const findPlaces = (): Places => ({
      ...base,
      flags: options.flags ?? {},
      untrustedSettings: options.untrustedSettings?.(),
      workspace: {
        root: configRoot,
        config: isHome ? undefined : config,
        consents: new Consents(base.home, configRoot),
      },
    });
    const catalog = await Catalog.read(kernel, findPlaces());
    const workspace = new WorkspaceScope(root, configRoot, catalog, kernel, findPlaces, host);
    for (const [token, service] of Object.entries(options.services ?? {}))
      workspace.container.registerInstance(token, service);
    await catalog.addRestrictions(workspace.codeLoader());
    await workspace.trust.completeRecord();
    return workspace;
  }

  private constructor(
    readonly root: string,
    readonly configRoot: string,
    catalog: Catalog,
    kernel: Kernel,
    findPlaces: () => Places,
    host: PluginScope,
  ) {
    super("workspace", catalog, kernel, findPlaces, host);
    this.key = folderKey(root);
    this.flags = catalog.places.flags;
    this.container.registerInstance(WORKSPACE, this);
    this.trust = new WorkspaceTrust({
      root,
      configRoot,
      home: catalog.places.home,
      current: () => [this.catalog, this.codeLoader()],
      reload: () => this.reload(),
    });
  }

  protected override onConsent(path: string): Promise<void> {
    return this.trust.record([path]);
  }

  async openRun(overrides: SettingOverrides = {}): Promise<Scope & Disposable> {
    const layer = await this.catalog.layers.check("run settings", overrides);
    return new PluginScope("run", this.catalog, this, this.catalog.settings.with(layer, "flag"));
  }
}
