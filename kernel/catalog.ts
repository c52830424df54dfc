import { join } from "node:path";
import { type FileKind, POLICY_SETTINGS, type ScopeKind } from "./contracts/kernel.ts";
import type { SettingOverrides, SettingSchema } from "./contracts/settings.ts";
import { discover, type Plugin } from "./discovery.ts";
import { type Declared, FileFinder, type FoundFiles, type Kind, rootsOf } from "./file-contributions.ts";
import { resolveGraph } from "./graph.ts";
import type { ManifestReader } from "./manifests.ts";
import { chooseEntries } from "./namesakes.ts";
import { configFolders, type Places } from "./places.ts";
import type { PointSpec, Product } from "./product.ts";
import { allLapses, DAMAGED_RECORD, isGuard, lapsedAt, problemsOfLapses } from "./restrictions.ts";
import { problemOfScript, scriptsOfEntry, untrustedScriptOf } from "./script-consent.ts";
import { fileOfScript } from "./util/scripts.ts";
import { LayerReader } from "./settings-files.ts";
import { type LayeredSettings, loadSettings, SETTINGS_FILE, tightened, trustedSettings } from "./settings.ts";
import type { Validator } from "./util/validation.ts";

/** What every catalog of a host is read with. */
export interface Kernel {
  product: Product;
  validator: Validator;
  manifests: ManifestReader;
  given: ReadonlyMap<string, ScopeKind>;
}

/** `waitsFor` is the script that holds it back. */
export type Entry = Declared & { owner?: Plugin; waitsFor?: string };
/** Gives the code that a plugin bound. Reading files may need it before anyone asks for a contribution. */
export type CodeLoader = (owner: Plugin, point: string, name: string) => Promise<unknown>;

export interface PointContents extends Omit<FoundFiles, "items"> {
  entries: Entry[];
  held: Entry[];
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
    public settings: LayeredSettings,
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
    // While consent has lapsed, a plugin that the workspace turned off stays off, unless it is a guard.
    const stillOff = [trustedSettings(places)?.disabledPlugins ?? []].flat();
    const off = plugins.filter((plugin) => stillOff.includes(plugin.id) && !isGuard(plugin, points));
    resolveGraph(plugins, {
      hostKind: places.hostKind,
      disabled: [...settings.get("disabledPlugins"), ...off.map(({ id }) => id)],
      given: kernel.given,
    });
    return new Catalog(kernel, places, plugins, points, layers, settings);
  }

  contentsOf(point: string, loadCode: CodeLoader): Promise<PointContents> {
    const contents = this.contents.get(point) ?? this.gather(point, loadCode);
    this.contents.set(point, contents);
    return contents;
  }

  /** Completes the settings with what only plugins can read: the rules in other files, and lapsed restrictions. */
  async addRestrictions(loadCode: CodeLoader): Promise<void> {
    const consents = this.places.workspace?.consents;
    if (!consents) return;
    const { entries, problems } = await this.contentsOf(POLICY_SETTINGS, loadCode);
    for (const { path, source, data } of [...entries, ...(await lapsedAt(POLICY_SETTINGS, this, loadCode))]) {
      const layer = await this.layers.check(path, data.settings as SettingOverrides);
      this.settings = tightened(this.settings, layer, source === "workspace" ? source : "user");
    }
    const mayHaveLapsed = consents.hasChangedRestrictions || this.plugins.some(({ state }) => state === "untrusted");
    const lapses = mayHaveLapsed ? problemsOfLapses(await allLapses(this, loadCode)) : [];
    if (consents.isDamaged) lapses.push({ path: consents.path, message: DAMAGED_RECORD, severity: "error" });
    this.settings = this.settings.with({ path: "", values: {}, problems: [...problems, ...lapses] }, "workspace");
  }

  /** The workspace's files that each contribution runs, also where it waits for consent. */
  async scriptsRun(loadCode: CodeLoader): Promise<{ point: string; entry: Entry; paths: string[] }[]> {
    const all = [];
    for (const [point, spec] of [...this.points].filter(([, { runs }]) => runs)) {
      const { entries, held } = await this.contentsOf(point, loadCode);
      all.push(
        ...[...entries, ...held].map((entry) => ({ point, entry, paths: scriptsOfEntry(entry, spec, this.places) })),
      );
    }
    return all;
  }

  get workspaceSettingsPath(): string | undefined {
    return this.places.workspace?.config && this.settingsPath("workspace");
  }

  watchedPaths(): string[] {
    const patterns = this.declared("fileKinds").flatMap(({ data }) => this.patternsOf(data));
    const roots = [SETTINGS_FILE, "plugins/*", ...patterns].flatMap((pattern) => rootsOf(pattern, this.places));
    const paths = roots
      .filter(([source]) => source !== "built-in")
      .map(([, folder, pattern]) => join(folder, pattern.replace(/[^/]*\*.*/, "")));
    const consents = this.places.workspace?.consents;
    return [...new Set([...paths, ...(consents ? [consents.path, ...consents.items.map(fileOfScript)] : [])])];
  }

  settingsPath(layer: "user" | "workspace"): string {
    const [, folder] = configFolders(this.places).find(([source]) => source === layer) ?? [layer, this.places.home];
    return join(folder, SETTINGS_FILE);
  }

  private declared(point: string, state: Plugin["state"] = "ready"): (Entry & { owner: Plugin })[] {
    return this.plugins.flatMap((owner) => {
      const items = owner.state === state ? (owner.manifest?.contributes?.[point] ?? []) : [];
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
    const spec = this.points.get(point);
    const found = await finder.find(kinds, spec?.schema ?? {});
    const chosen = chooseEntries([...this.declared(point), ...found.items], spec, this.places.workspace?.consents);
    const contents: PointContents = {
      entries: [],
      held: [...found.held, ...chosen.held, ...this.declared(point, "untrusted")],
      problems: [...found.problems, ...chosen.problems],
      pending: [...found.pending, ...chosen.held.map(({ path }) => path)],
    };
    for (const entry of chosen.entries) {
      const waitsFor = untrustedScriptOf(entry, spec, this.places);
      if (waitsFor) contents.problems.push(problemOfScript(entry, waitsFor, this.places));
      contents[waitsFor ? "held" : "entries"].push({ ...entry, waitsFor });
    }
    const orderOf = ({ data }: Entry): number => (typeof data.order === "number" ? data.order : 0);
    contents.entries.sort((a, b) => orderOf(a) - orderOf(b));
    return contents;
  }
}
