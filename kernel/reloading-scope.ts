import { existsSync } from "node:fs";
import { Catalog, type Kernel } from "./catalog.ts";
import type { ReloadableScope, ScopeKind } from "./contracts/kernel.ts";
import type { Undo } from "./contracts/tokens.ts";
import { SleepyError } from "./util/errors.ts";
import { Listeners } from "./util/listeners.ts";
import type { Places } from "./places.ts";
import { PluginScope } from "./scope.ts";

/** A scope that follows its files: the host's, or a workspace's. */
export class ReloadingScope extends PluginScope implements ReloadableScope {
  private readonly listeners = new Listeners();
  private changes: Promise<unknown> = Promise.resolve();

  constructor(
    kind: ScopeKind,
    catalog: Catalog,
    protected readonly kernel: Kernel,
    private readonly findPlaces: () => Places,
    parent?: PluginScope,
  ) {
    super(kind, catalog, parent);
  }

  async reload(): Promise<void> {
    await this.inTurn(async () => {
      const catalog = await Catalog.read(this.kernel, this.findPlaces());
      await catalog.addRestrictions(this.codeLoader(catalog));
      this.catalog = catalog;
    });
    await this.sweep();
    this.listeners.tell();
  }

  onReload(listener: () => void): Undo {
    return this.listeners.add(listener);
  }

  async saveSetting(key: string | string[], value: unknown, layer: "user" | "workspace" = "user"): Promise<void> {
    const keys = [key].flat();
    if (layer === "workspace" && this.settings.schemas[keys[0] ?? ""]?.["x-scope"] === "user") {
      throw new SleepyError({
        code: "config.user-only",
        problem: `A workspace may not set "${keys[0]}".`,
        next: "Save it in your user settings.",
      });
    }
    const path = this.catalog.settingsPath(layer);
    let consented = false;
    await this.inTurn(async () => {
      const consents = layer === "workspace" ? this.findPlaces().workspace?.consents : undefined;
      // The user's own change needs no second consent, but must not carry someone else's with it.
      consented = !!consents?.trusted && (consents.knows(path) ? consents.allows(path) : !existsSync(path));
      await this.catalog.layers.save(path, keys, value);
      if (consented) await consents?.grant([path]);
    });
    await this.reload();
    if (consented) await this.onConsent(path);
  }

  protected async onConsent(_path: string): Promise<void> {}

  watchedPaths(): string[] {
    return this.catalog.watchedPaths();
  }

  /** One at a time, so that an older reading never replaces a newer one. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.changes.then(change);
    this.changes = done.catch(() => undefined);
    return done;
  }
}
