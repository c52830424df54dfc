import { existsSync } from "node:fs";
import { Catalog, type Kernel } from "./catalog.ts";
import type { ReloadableScope, ScopeKind } from "./contracts/kernel.ts";
import type { Undo } from "./contracts/tokens.ts";
import { SleepyError } from "./util/errors.ts";
import { Listeners } from "./util/listeners.ts";
import type { Locations } from "./locations.ts";
import { Queue } from "./util/queue.ts";
import { PluginScope } from "./scope.ts";
import { addRestrictions } from "./trust-restrictions.ts";

/** A scope that can read its files again: the host or a workspace. */
export class ReloadingScope extends PluginScope implements ReloadableScope {
  private readonly listeners = new Listeners();
  /** So that an older reading of the files never replaces a newer one. */
  private readonly changes = new Queue();

  constructor(
    kind: ScopeKind,
    catalog: Catalog,
    protected readonly kernel: Kernel,
    private readonly findLocations: () => Locations,
    parent?: PluginScope,
  ) {
    super(kind, catalog, parent);
  }

  async reload(): Promise<void> {
    await this.changes.run(async () => {
      const catalog = await Catalog.read(this.kernel, this.findLocations());
      this.serve(catalog);
      await addRestrictions(catalog);
      this.catalog = catalog;
    });
    await this.disposeUnused();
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
        problem: `"${keys[0]}" cannot be set in workspace settings.`,
        next: "Save it in your user settings.",
      });
    }
    const path = this.catalog.settingsPath(layer);
    let consented = false;
    await this.changes.run(async () => {
      const consents = layer === "workspace" ? this.findLocations().workspace?.consents : undefined;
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
}
