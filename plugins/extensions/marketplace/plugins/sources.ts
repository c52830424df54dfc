import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { inject, injectable, isRecord, SleepyError } from "#kernel/api";
import { HTTP, type Http } from "#kernel/contracts/http";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { FetchedPlugin, FetchOptions, PluginSources } from "#kernel/contracts/plugin-sources";
import { refusal } from "../copies.ts";
import { type Tree, withTree } from "../tree.ts";
import { ADD_HELP, AddedMarketplaces } from "./added.ts";
import { type CatalogEntry, entryNamed, missingEntry } from "./catalog.ts";
import { entryTree } from "./entry-tree.ts";
import { pluginFiles } from "./files.ts";
import { CATALOG_FILES, locationOf, textOf } from "./location.ts";
import { PluginMarketplace, type Reading, type Tools } from "./marketplace.ts";
import { Trees } from "./trees.ts";

const NAME = /^\w[\w.-]*$/;
/** A name and a marketplace's name or source. `git@host:path` is a git URL instead. */
const IN_MARKETPLACE = /^(\w[\w.-]*)@(?![\w.-]{2,}:(?!\/\/)|\w:(?![\\/]))(.+)$/;
export const MANIFEST =
  /^(?:plugin\.yaml|gemini-extension\.json|(?:\.(?:claude-|codex-|github\/)?plugin\/)?plugin\.json)$/;
const MANIFEST_NAMES = [
  "plugin.yaml",
  "plugin.yml",
  "plugin.json",
  ".claude-plugin",
  ".codex-plugin",
  "gemini-extension.json",
];

function refuseMarketplace({ entries }: Tree, source: string): void {
  if (!entries.some(({ path }) => CATALOG_FILES.includes(path)) || entries.some(({ path }) => MANIFEST.test(path)))
    return;
  throw new SleepyError({
    code: "usage.is-marketplace",
    problem: `${source} is a marketplace of plugins, and not a plugin itself.`,
    next: "Add the marketplace, then install its plugins by name.",
    actions: [
      { label: "Add the marketplace", command: ["plugins", "marketplaces", "add", source] },
      { label: "List its plugins", command: ["plugins", "search"] },
    ],
  });
}

@injectable()
export class Sources implements PluginSources {
  readonly added: AddedMarketplaces;
  private readonly tools: Tools;

  constructor(
    @inject(HOST) host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(HTTP) http: Http,
  ) {
    this.tools = { host, http, trees: new Trees(workspace, http) };
    this.added = new AddedMarketplaces(this.tools);
  }

  async fetch(given: string, options: FetchOptions = {}): Promise<FetchedPlugin> {
    const source = given.trim();
    const [, name, where] = IN_MARKETPLACE.exec(source) ?? [];
    const root = options.recorded && !isAbsolute(source) ? undefined : this.workspace.root;
    // A folder in the project must not take the place of a plugin that came from a marketplace.
    const isFolder = root && !(where && this.added.has(where)) && existsSync(resolve(root, source));
    if (name && where && !isFolder) return this.fromMarketplace(name, where, options);
    if (NAME.test(source) && (!isFolder || (await this.onlySharesName(source, options))))
      return this.fromMarketplace(source, await this.marketplaceWith(source, options), options);
    const location = locationOf(source, root);
    return withTree(await this.tools.trees.open(location, options), async (tree) => {
      refuseMarketplace(tree, textOf(location));
      return { name: tree.name, source: tree.source, commit: tree.commit, ...(await pluginFiles(tree)) };
    });
  }

  async shareable(source: string): Promise<string> {
    const [, name, where] = IN_MARKETPLACE.exec(source) ?? [];
    return where && NAME.test(where) ? `${name}@${this.added.open(where).source}` : source;
  }

  /** A project's folder terraform/ is not the plugin of that name in a marketplace. */
  private async onlySharesName(name: string, { signal }: FetchOptions): Promise<boolean> {
    if (MANIFEST_NAMES.some((each) => existsSync(resolve(this.workspace.root, name, each)))) return false;
    return (await this.added.read({}, signal)).items.some(({ reading }) => entryNamed(reading, name));
  }

  /** The one marketplace that has a plugin of this name. */
  private async marketplaceWith(name: string, { refresh, signal }: FetchOptions): Promise<string> {
    const { items, problems } = await this.added.read({ refresh }, signal);
    const names = items.filter(({ reading }) => entryNamed(reading, name)).map((each) => each.name);
    const [first] = names;
    if (first && names.length === 1) return first;
    if (first)
      throw new SleepyError({
        code: "usage.several-marketplaces",
        problem: `${names.length} marketplaces have a plugin "${name}".`,
        actions: names.map((each) => ({
          label: `Install it from ${each}`,
          command: ["plugins", "install", `${name}@${each}`],
        })),
      });
    if (items.length)
      throw missingEntry(
        items.map(({ reading }) => reading),
        name,
      );
    throw new SleepyError({
      code: "usage.bad-source",
      problem: `"${name}" is not an existing folder. ${problems[0]?.message ?? "You have added no marketplace that could have it."}`,
      actions: [ADD_HELP],
    });
  }

  private async fromMarketplace(name: string, where: string, options: FetchOptions): Promise<FetchedPlugin> {
    const { commit, signal } = options;
    const isAdded = NAME.test(where);
    const marketplace = isAdded
      ? this.added.open(where)
      : new PluginMarketplace(where, where.startsWith(".") ? this.workspace.root : undefined, this.tools);
    const { entry, reading } = await this.entryIn(marketplace, name, options);
    const { source, written } = entry;
    if (isRecord(written.policy) && written.policy.installation === "NOT_AVAILABLE")
      throw refusal(`The marketplace marks "${entry.name}" as not available.`);
    const tree =
      source.source === "local"
        ? await marketplace.tree(reading.commit, signal)
        : await entryTree(source, { ...this.tools, marketplace, settings: this.workspace.settings, commit, signal });
    return withTree(tree, async () => ({
      name: entry.name,
      source: `${entry.name}@${isAdded ? where.toLowerCase() : (this.added.nameOf(marketplace.source) ?? marketplace.source)}`,
      commit: tree.commit,
      entry: written,
      ...(await pluginFiles(tree, source.source === "local" ? source.path : ".")),
    }));
  }

  private async entryIn(
    marketplace: PluginMarketplace,
    name: string,
    { refresh, refreshed, commit, signal }: FetchOptions,
  ): Promise<{ entry: CatalogEntry; reading: Reading }> {
    let reading = refresh && !refreshed?.has(marketplace.source) ? undefined : await marketplace.read(signal);
    // The plugin may be newer than the copy of the marketplace.
    if (!reading || entryNamed(reading, name) === undefined) reading = await marketplace.refresh(signal);
    refreshed?.add(marketplace.source);
    // The entry is a part of the plugin, so it is pinned with the files that lie beside it.
    const isStoredHere = entryNamed(reading, name)?.source.source === "local";
    if (isStoredHere && commit && reading.commit && commit !== reading.commit)
      reading = await marketplace.readAt(commit, signal);
    const entry = entryNamed(reading, name);
    if (!entry) throw missingEntry([reading], name);
    return { entry, reading };
  }
}
