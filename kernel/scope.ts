import { relative } from "node:path";
import { container as rootContainer, type DependencyContainer } from "tsyringe";
import type { Catalog } from "./catalog.ts";
import type { Contribution, Lapsed, PluginStatus, Scope, ScopeKind, ScriptUse } from "./contracts/kernel.ts";
import { SCOPE } from "./contracts/kernel.ts";
import type { Problem } from "./contracts/problems.ts";
import { SETTINGS, type Settings } from "./contracts/settings.ts";
import type { Point, Token } from "./contracts/tokens.ts";
import type { Plugin } from "./discovery.ts";
import { formatProblem, messageOf, SleepyError } from "./util/errors.ts";
import { providersOf, scopeOf, whyMissing } from "./graph.ts";
import { Instance } from "./instance.ts";
import { untrustedProblem } from "./util/actions.ts";
import { lapsedAt } from "./trust-restrictions.ts";

/** Activates plugins on demand, each in the scope that owns it, and disposes them when nothing uses them. */
export class PluginScope implements Scope {
  readonly settings: Settings;
  protected readonly container: DependencyContainer;
  private readonly children = new Set<PluginScope>();
  private readonly activations = new Map<string, Promise<Instance>>();
  /** In the order of activation, so dependants come after what they require. */
  private active: Instance[] = [];
  private readonly failures: Map<string, Problem>;
  private readonly codeChecks = new Map<string, Promise<Problem | undefined>>();

  constructor(
    readonly kind: ScopeKind,
    protected catalog: Catalog,
    private readonly parent?: PluginScope,
    fixedSettings?: Settings,
  ) {
    this.settings = fixedSettings ?? liveSettings(() => this.catalog.settings);
    this.failures = parent?.failures ?? new Map<string, Problem>();
    this.container = (parent?.container ?? rootContainer).createChildContainer();
    this.container.registerInstance(SCOPE, this).registerInstance(SETTINGS, this.settings);
    parent?.children.add(this);
    this.serve(catalog);
  }

  async get<Service>(token: Token<Service>): Promise<Service> {
    const service = await this.find(token);
    if (service !== undefined) return service;
    const problem = `The service "${token}" is not available. ${whyMissing(token, this.catalog.plugins)}`;
    const actions = [{ label: "List plugins", command: ["plugins", "list"] }];
    throw new SleepyError({ code: "config.missing-service", problem, actions });
  }

  async find<Service>(token: Token<Service>): Promise<Service | undefined> {
    if (this.container.isRegistered(token, true)) return this.container.resolve<Service>(token);
    const provider = providersOf(token, this.catalog.plugins).at(-1);
    return provider && ((await this.activate(provider, this.catalog)).services.get(token) as Service);
  }

  async contributions<Data, Code>(point: Point<Data, Code>): Promise<Contribution<Data, Code>[]> {
    const { catalog } = this;
    return (await catalog.contentsOf(point)).entries.map(({ name, data, source, path, plugin, folders, owner }) => {
      const load = async (): Promise<Code> =>
        (owner && (await this.activate(owner, catalog)).codeOf(point, name)) as Code;
      return { name, data: data as Data, source, path, plugin, folders, load };
    });
  }

  async replaced<Data>(point: Point<Data, unknown>): Promise<Omit<Contribution<Data>, "load">[]> {
    const { all, entries, held } = await this.catalog.contentsOf(point);
    const kept = new Set([...entries, ...held].map(({ data }) => data));
    return all
      .filter(({ data }) => !kept.has(data))
      .map(({ name, data, source, path, plugin, folders }) => ({
        name,
        data: data as Data,
        source,
        path,
        plugin,
        folders,
      }));
  }

  async lapsed<Data>(point: Point<Data, unknown>): Promise<Lapsed<Data>[]> {
    const entries = await lapsedAt(point, this.catalog);
    return entries.map(({ name, data, source, path, waitsFor }) => ({
      name,
      data: data as Data,
      source,
      path,
      waitsFor,
    }));
  }

  async scripts(): Promise<ScriptUse[]> {
    const root = this.catalog.locations.workspace?.root ?? "";
    return (await this.catalog.scriptsRun()).flatMap(({ point, entry: { name }, paths }) =>
      paths.map((path) => ({ path: relative(root, path), point, name })),
    );
  }

  plugins(): PluginStatus[] {
    return this.catalog.plugins.map((plugin) => {
      const { id, source, path, manifest, folders } = plugin;
      const problems = this.problemsOf(plugin);
      const active = this.owner(plugin)?.active.some((instance) => instance.plugin.key === plugin.key);
      const state = plugin.state !== "ready" ? plugin.state : problems.length ? "broken" : active ? "active" : "ready";
      const reason = plugin.reason ?? problems[0]?.message;
      return { id, description: manifest?.description ?? "", source, path, state, reason, manifest, folders };
    });
  }

  async checkPlugins(): Promise<void> {
    const { plugins, locations } = this.catalog;
    for (const plugin of plugins) {
      if (plugin.source === "built-in" || plugin.state !== "ready" || !plugin.load) continue;
      const { syntaxProblemOf } = await import("./code-problems.ts");
      const check = this.codeChecks.get(plugin.key) ?? syntaxProblemOf(plugin, locations.productRoot);
      this.codeChecks.set(plugin.key, check);
      const problem = await check;
      if (problem) this.failures.set(plugin.key, problem);
    }
  }

  async problems(point?: string): Promise<Problem[]> {
    if (point) return (await this.catalog.contentsOf(point)).problems;
    return [...this.settings.problems, ...this.catalog.plugins.flatMap((plugin) => this.problemsOf(plugin))];
  }

  points(): string[] {
    return [...this.catalog.points.keys()];
  }

  async dispose(): Promise<void> {
    for (const child of Array.from(this.children)) await child.dispose();
    await this.disposeExcept(() => false);
    if (this.parent?.children.delete(this)) await this.disposeUnused();
  }

  /** Lets a catalog load plugins' code. A run shares its workspace's catalog, which the workspace already serves. */
  protected serve(catalog: Catalog): void {
    catalog.loadCode ??= async (owner, point, name) => (await this.activate(owner, catalog)).codeOf(point, name);
  }

  /** Disposes the instances, in this scope and its parents, that are no longer in the catalog of any open scope. */
  protected async disposeUnused(): Promise<void> {
    const inUse = this.catalogsInUse().flatMap(({ plugins }) => plugins.filter(({ state }) => state === "ready"));
    const wanted = new Set(inUse.map(({ key }) => key));
    await this.disposeExcept((key) => wanted.has(key));
    await this.parent?.disposeUnused();
  }

  private catalogsInUse(): Catalog[] {
    return [this.catalog, ...[...this.children].flatMap((child) => child.catalogsInUse())];
  }

  private async disposeExcept(keep: (key: string) => boolean): Promise<void> {
    const leaving = [...this.activations].filter(([key]) => !keep(key));
    await Promise.allSettled(leaving.map(([, activation]) => activation));
    const instances = this.active.filter(({ plugin }) => !keep(plugin.key));
    this.active = this.active.filter(({ plugin }) => keep(plugin.key));
    // Still registered meanwhile, so that an undo which uses a service does not start it again.
    for (const instance of instances.reverse()) {
      for (const error of await instance.dispose())
        process.emitWarning(`The plugin "${instance.plugin.id}" did not unload cleanly: ${messageOf(error)}`);
    }
    for (const [key] of leaving) this.activations.delete(key);
  }

  private problemsOf(plugin: Plugin): Problem[] {
    const failure = this.failures.get(plugin.key);
    const held = plugin.state === "untrusted" ? [untrustedProblem(plugin.path, plugin.reason ?? "")] : [];
    const own = plugin.state === "disabled" ? [] : [...plugin.problems, ...(failure ? [failure] : [])];
    return [...own, ...held].map((problem) => ({ ...problem, plugin: plugin.id }));
  }

  private owner(plugin: Plugin): PluginScope | undefined {
    return this.kind === scopeOf(plugin) ? this : this.parent?.owner(plugin);
  }

  private async activate(plugin: Plugin, catalog: Catalog): Promise<Instance> {
    const owner = this.owner(plugin);
    if (!owner) {
      const problem = `The plugin "${plugin.id}" can be used only within a ${scopeOf(plugin)}.`;
      throw new SleepyError({ code: "plugin.wrong-scope", problem });
    }
    const activation = owner.activations.get(plugin.key) ?? owner.start(plugin, catalog);
    owner.activations.set(plugin.key, activation);
    return activation;
  }

  protected async start(plugin: Plugin, catalog: Catalog): Promise<Instance> {
    const container = this.container.createChildContainer();
    const instance = new Instance(plugin, this, container, catalog.points);
    try {
      for (const [token, provider] of plugin.dependencies)
        container.registerInstance(token, (await this.activate(provider, catalog)).services.get(token));
      await instance.activate();
    } catch (cause) {
      await instance.dispose();
      const { failureOf } = await import("./code-problems.ts");
      const failure = await failureOf(plugin, cause, catalog.locations.productRoot);
      this.failures.set(plugin.key, failure);
      const problem = `The plugin "${plugin.id}" failed to load. ${formatProblem(failure)}`;
      throw new SleepyError({ code: "plugin.failed", problem, cause });
    }
    this.failures.delete(plugin.key);
    this.active.push(instance);
    return instance;
  }
}

function liveSettings(current: () => Settings): Settings {
  return {
    get: ((key: string) => current().get(key)) as Settings["get"],
    origin: (key) => current().origin(key),
    get schemas() {
      return current().schemas;
    },
    get problems() {
      return current().problems;
    },
    get below() {
      return current().below;
    },
    get layers() {
      return current().layers;
    },
  };
}
