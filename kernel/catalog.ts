import { join } from "node:path";
import type { FileKind, ScopeKind } from "./contracts/kernel.ts";
import type { SettingSchema } from "./contracts/settings.ts";
import { discover, type Plugin } from "./discovery.ts";
import { type Entry, FileFinder, type FoundFiles, type Kind, rootsOf } from "./file-contributions.ts";
import { resolveGraph } from "./graph.ts";
import type { ManifestReader } from "./manifests.ts";
import { chooseEntries } from "./name-conflicts.ts";
import { configFolders, type Locations } from "./locations.ts";
import type { PointSpec, Product } from "./product.ts";
import { problemOfScript, scriptsOfEntry, untrustedScriptOf } from "./trust-scripts.ts";
import { fileOfScript } from "./util/scripts.ts";
import { LayerReader } from "./settings-files.ts";
import { type LayeredSettings, loadSettings, SETTINGS_FILE, trustedSettings } from "./settings.ts";
import type { Validator } from "./util/validation.ts";

/** The parts that all the catalogs of one host share. */
export interface Kernel {
  product: Product;
  validator: Validator;
  manifests: ManifestReader;
  given: ReadonlyMap<string, ScopeKind>;
}

/** Returns the code that a plugin bound. The catalog needs it for plugins that read their own file formats. */
type CodeLoader = (owner: Plugin, point: string, name: string) => Promise<unknown>;

export interface PointContents extends Omit<FoundFiles, "items"> {
  /** Before names were compared. */
  all: Entry[];
  entries: Entry[];
  held: Entry[];
}

/** Whether turning a plugin off would take a guard away. */
function isGuard({ manifest }: Plugin, points: Map<string, PointSpec>): boolean {
  return Object.keys(manifest?.contributes ?? {}).some((point) => points.get(point)?.restricts);
}

/** The plugins, settings and contributions at one moment. A reload makes a new one. */
export class Catalog {
  /** Set by the scope that reads the catalog. */
  loadCode?: CodeLoader;
  private readonly contents = new Map<string, Promise<PointContents>>();

  private constructor(
    private readonly kernel: Kernel,
    readonly locations: Locations,
    readonly plugins: Plugin[],
    readonly points: Map<string, PointSpec>,
    readonly layers: LayerReader,
    public settings: LayeredSettings,
  ) {}

  static async read(kernel: Kernel, locations: Locations): Promise<Catalog> {
    const plugins = await discover(kernel.product, locations, kernel.manifests);
    // Disabled plugins keep their points and settings, so that files which use them stay valid.
    const manifests = plugins.flatMap(({ state, manifest }) => (state === "ready" && manifest ? [manifest] : []));
    const points = kernel.manifests.pointsOf(manifests);
    for (const plugin of plugins) if (plugin.document) await kernel.manifests.checkContributions(plugin, points);
    const schemas: Record<string, SettingSchema> = { ...kernel.product.schemas.settings };
    for (const [key, schema] of manifests.flatMap(({ settings }) => Object.entries(settings ?? {})))
      schemas[key] ??= schema;
    const layers = new LayerReader(kernel.validator, schemas);
    const settings = await loadSettings(layers, locations);
    // While consent has lapsed, a plugin that the workspace turned off stays off, unless it is a guard.
    const stillOff = [trustedSettings(locations)?.disabledPlugins ?? []].flat();
    const off = plugins.filter((plugin) => stillOff.includes(plugin.id) && !isGuard(plugin, points));
    const disabled = [...settings.get("disabledPlugins"), ...off.map(({ id }) => id)];
    const { hostKind, workspace } = locations;
    resolveGraph(plugins, { hostKind, project: workspace?.root, disabled, given: kernel.given });
    return new Catalog(kernel, locations, plugins, points, layers, settings);
  }

  contentsOf(point: string): Promise<PointContents> {
    const contents = this.contents.get(point) ?? this.gather(point);
    this.contents.set(point, contents);
    return contents;
  }

  /** The workspace files that each contribution runs, including contributions that are not trusted yet. */
  async scriptsRun(): Promise<{ point: string; entry: Entry; paths: string[] }[]> {
    const all = [];
    for (const [point, spec] of [...this.points].filter(([, { runs }]) => runs)) {
      const { entries, held } = await this.contentsOf(point);
      for (const entry of [...entries, ...held])
        all.push({ point, entry, paths: scriptsOfEntry(entry, spec, this.locations) });
    }
    return all;
  }

  get workspaceSettingsPath(): string | undefined {
    return this.locations.workspace?.config && this.settingsPath("workspace");
  }

  watchedPaths(): string[] {
    const patterns = this.declared("fileKinds").flatMap(({ data }) => this.patternsOf(data));
    const roots = [SETTINGS_FILE, "plugins/*", ...patterns].flatMap((pattern) => rootsOf(pattern, this.locations));
    const paths = roots
      .filter(([source]) => source !== "built-in")
      .map(([, folder, pattern]) => join(folder, pattern.replace(/[^/]*\*.*/, "")));
    const consents = this.locations.workspace?.consents;
    return [...new Set([...paths, ...(consents ? [consents.path, ...consents.items.map(fileOfScript)] : [])])];
  }

  settingsPath(layer: "user" | "workspace"): string {
    const [, folder] = configFolders(this.locations).find(([source]) => source === layer) ?? [
      layer,
      this.locations.home,
    ];
    return join(folder, SETTINGS_FILE);
  }

  private declared(point: string, state: Plugin["state"] = "ready"): (Entry & { owner: Plugin })[] {
    return this.plugins.flatMap((owner) => {
      const items = owner.state === state ? (owner.manifest?.contributes?.[point] ?? []) : [];
      const { source, path, id: plugin, folders } = owner;
      return items.map((data) => ({ name: data.name, data, source, path, plugin, folders, owner }));
    });
  }

  private patternsOf(kind: unknown): string[] {
    const { patterns, setting } = kind as FileKind;
    const named = setting && this.settings.get(setting);
    if (!named || typeof named !== "string") return patterns;
    return [...patterns, /^[.~]\//.test(named) ? named : `./${named}`];
  }

  private async gather(point: string): Promise<PointContents> {
    const declared = this.declared("fileKinds").filter(({ data }) => data.point === point);
    const kinds = declared.map(({ owner, ...kind }) => ({
      ...kind,
      data: { ...kind.data, patterns: this.patternsOf(kind.data) },
      key: owner.key,
      load: () => this.loadCode?.(owner, "fileKinds", kind.name),
    })) as unknown as Kind[];
    const spec = this.points.get(point);
    const found = await new FileFinder(this.kernel.product, this.kernel.validator, this.locations).find(
      kinds,
      () => spec?.schema ?? {},
    );
    const all = [...this.declared(point), ...found.items];
    const chosen = chooseEntries(all, spec, this.locations.workspace?.consents);
    const contents: PointContents = {
      all,
      entries: [],
      held: [...found.held, ...chosen.held, ...this.declared(point, "untrusted")],
      problems: [...found.problems, ...chosen.problems],
      pending: [...found.pending, ...chosen.held.map(({ path }) => path)],
    };
    for (const entry of chosen.entries) {
      const waitsFor = spec?.runs && untrustedScriptOf(entry, spec, this.locations);
      if (waitsFor) contents.problems.push(problemOfScript(entry, waitsFor, this.locations));
      if (waitsFor) contents.held.push({ ...entry, waitsFor });
      else contents.entries.push(entry);
    }
    const orderOf = ({ data }: Entry): number => (typeof data.order === "number" ? data.order : 0);
    contents.entries.sort((a, b) => orderOf(a) - orderOf(b));
    return contents;
  }
}
