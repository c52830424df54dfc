import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileKind, ScopeKind, Source } from "./contracts/kernel.ts";
import type { Problem } from "./contracts/problems.ts";
import type { SettingSchema } from "./contracts/settings.ts";
import { discover, type Plugin } from "./discovery.ts";
import { type Declared, FileFinder, type FoundFiles, type Kind, rootsOf } from "./file-contributions.ts";
import { resolveGraph } from "./graph.ts";
import type { ManifestReader, PointSpec } from "./manifests.ts";
import { configFolders, type Places } from "./places.ts";
import type { Product } from "./product.ts";
import { LayerReader } from "./settings-files.ts";
import { type LayeredSettings, loadSettings, SETTINGS_FILE } from "./settings.ts";
import type { Validator } from "./validation.ts";

const SOURCES: Source[] = ["built-in", "user", "workspace"];

/** What every catalog of a host is read with. */
export interface Kernel {
  product: Product;
  validator: Validator;
  manifests: ManifestReader;
  given: ReadonlyMap<string, ScopeKind>;
}

export type Entry = Declared & { owner?: Plugin };
/** Gives the code that a plugin bound. Reading files may need it before anyone asks for a contribution. */
export type CodeLoader = (owner: Plugin, point: string, name: string) => Promise<unknown>;

export interface PointContents extends Omit<FoundFiles, "items"> {
  entries: Entry[];
}

/** The plugins, settings and contributions at one moment. A reload makes a new one. */
export class Catalog {
  private readonly contents = new Map<string, Promise<PointContents>>();

  private constructor(
    private readonly kernel: Kernel,
    readonly places: Places,
    readonly plugins: Plugin[],
    readonly points: Map<string, PointSpec>,
    readonly layers: LayerReader,
    readonly settings: LayeredSettings,
  ) {}

  static async read(kernel: Kernel, places: Places): Promise<Catalog> {
    const plugins = await discover(kernel.product, places, kernel.manifests);
    // Disabled plugins keep their points and settings, so that files which use them stay valid.
    const manifests = plugins.flatMap(({ state, manifest }) => (state === "ready" && manifest ? [manifest] : []));
    const points = kernel.manifests.pointsOf(manifests);
    for (const plugin of plugins)
      if (plugin.source !== "built-in") await kernel.manifests.checkContributions(plugin, points);
    const schemas: Record<string, SettingSchema> = { ...kernel.product.schemas.settings };
    for (const [key, schema] of manifests.flatMap(({ settings }) => Object.entries(settings ?? {})))
      schemas[key] ??= schema;
    const layers = new LayerReader(kernel.validator, schemas);
    const settings = await loadSettings(layers, places);
    resolveGraph(plugins, {
      hostKind: places.hostKind,
      disabled: settings.get("disabledPlugins"),
      given: kernel.given,
    });
    return new Catalog(kernel, places, plugins, points, layers, settings);
  }

  contentsOf(point: string, loadCode: CodeLoader): Promise<PointContents> {
    const contents = this.contents.get(point) ?? this.gather(point, loadCode);
    this.contents.set(point, contents);
    return contents;
  }

  /** The workspace's plugin folders, settings and runnable files that the user has not consented to. */
  async pending(loadCode: CodeLoader): Promise<string[]> {
    const { config, consents } = this.places.workspace ?? {};
    const folders = this.plugins.filter(({ source }) => source === "workspace").map(({ path }) => dirname(path));
    const own = [...(config ? [join(config, SETTINGS_FILE)] : []), ...folders].filter(
      (path) => existsSync(path) && !consents?.allows(path),
    );
    const contents = await Promise.all([...this.points.keys()].map((point) => this.contentsOf(point, loadCode)));
    return [...new Set([...own, ...contents.flatMap(({ pending }) => pending)])];
  }

  watchedPaths(): string[] {
    const patterns = this.declared("fileKinds").flatMap(({ data }) => this.patternsOf(data));
    const roots = [SETTINGS_FILE, "plugins/*", ...patterns].flatMap((pattern) => rootsOf(pattern, this.places));
    const paths = roots
      .filter(([source]) => source !== "built-in")
      .map(([, folder, pattern]) => join(folder, pattern.replace(/[^/]*\*.*/, "")));
    return [...new Set([...paths, ...(this.places.workspace ? [this.places.workspace.consents.path] : [])])];
  }

  settingsPath(layer: "user" | "workspace"): string {
    const [, folder] = configFolders(this.places).find(([source]) => source === layer) ?? [layer, this.places.home];
    return join(folder, SETTINGS_FILE);
  }

  private declared(point: string): (Entry & { owner: Plugin })[] {
    return this.plugins.flatMap((owner) => {
      const items = owner.state === "ready" ? (owner.manifest?.contributes?.[point] ?? []) : [];
      return items.map((data) => ({
        name: data.name,
        data,
        source: owner.source,
        path: owner.path,
        plugin: owner.id,
        owner,
      }));
    });
  }

  private patternsOf(kind: unknown): string[] {
    const { patterns, setting } = kind as FileKind;
    const named = setting && this.settings.get(setting);
    if (!named || typeof named !== "string") return patterns;
    return [...patterns, /^[.~]\//.test(named) ? named : `./${named}`];
  }

  private async gather(point: string, loadCode: CodeLoader): Promise<PointContents> {
    const kinds = this.declared("fileKinds")
      .filter(({ data }) => data.point === point)
      .map(
        ({ owner, ...kind }) =>
          ({
            ...kind,
            data: { ...kind.data, patterns: this.patternsOf(kind.data) },
            key: owner.key,
            load: () => loadCode(owner, "fileKinds", kind.name),
          }) as unknown as Kind,
      );
    const finder = new FileFinder(this.kernel.product, this.kernel.validator, this.places);
    const { items, problems, pending } = await finder.find(kinds, this.points.get(point)?.schema ?? {});
    const entries = new Map<string, Entry>();
    const all: Entry[] = [...this.declared(point), ...items];
    for (const entry of all.sort((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source))) {
      const key = this.points.get(point)?.additive ? String(entries.size) : entry.name;
      const refusal = this.whyNotReplace(entries.get(key), entry);
      if (entries.get(key)?.owner && !entry.owner && this.points.get(point)?.code) {
        const message = `It is not used, because "${entry.name}" is taken by a plugin's code. Rename it.`;
        problems.push({ path: entry.path, message, severity: "warning" });
      } else if (refusal) {
        problems.push(refusal);
        pending.push(entry.path);
      } else entries.set(key, entry);
    }
    const orderOf = ({ data }: Entry): number => (typeof data.order === "number" ? data.order : 0);
    return { entries: [...entries.values()].sort((a, b) => orderOf(a) - orderOf(b)), problems, pending };
  }

  // Otherwise a repository could lift a restriction by shipping a namesake of the file that sets it.
  private whyNotReplace(existing: Entry | undefined, entry: Entry): Problem | undefined {
    const consents = this.places.workspace?.consents;
    if (
      !existing ||
      existing.source === "workspace" ||
      entry.source !== "workspace" ||
      entry.owner ||
      !consents ||
      consents.allows(entry.path)
    )
      return undefined;
    return {
      path: entry.path,
      message: `It does not replace the ${existing.source} "${entry.name}", because ${consents.advice}`,
      severity: "warning",
    };
  }
}
