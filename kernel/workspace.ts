import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { Catalog, type Kernel } from "./catalog.ts";
import { type Scope, WORKSPACE, type Workspace, type WorkspaceOptions } from "./contracts/kernel.ts";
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

/** For a folder in one of the home's worktrees, the folder that it came from, while that exists. */
function originOf(root: string, home: string): string | undefined {
  if (!root.includes(`${sep}worktrees${sep}`)) return undefined;
  return ifPresent(() => {
    const worktrees = realpathSync.native(join(home, "worktrees"));
    if (!root.startsWith(worktrees + sep)) return undefined;
    const [repository = "", name] = root.slice(worktrees.length + 1).split(sep);
    return realpathSync.native(configFromOf(join(worktrees, repository, ".records", `${name}.json`)));
  });
}

/** Without its origin, a worktree would run without that folder's restrictions. */
function configFromOf(record: string): string {
  const text = readFileSync(record, "utf8");
  try {
    return resolve((JSON.parse(text) as { configFrom: string }).configFrom);
  } catch (cause) {
    throw new SleepyError({
      code: "worktree.unreadable",
      problem: `${record} is damaged, so SleepyCode cannot tell which folder's settings apply to this worktree.`,
      next: "Copy the files that you need out of this worktree, and work in the original folder.",
      cause,
    });
  }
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
    const configRoot = options.configFrom ? realFolder(options.configFrom) : (originOf(root, base.home) ?? root);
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
