import { dirname, join } from "node:path";
import { actionsOf, messageOf, readText, SleepyError } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import type { PluginStatus, Workspace } from "#kernel/contracts/kernel";
import type { SearchRequest } from "#kernel/contracts/marketplace";
import type {
  ItemDetails,
  ItemName,
  ItemPreview,
  ItemUpdate,
  MarketplaceBrowser,
  Offer,
  SourceContents,
} from "#kernel/contracts/marketplace-browser";
import { PLUGIN_INSTALLER } from "#kernel/contracts/plugin-installer";
import type { Skills } from "#kernel/contracts/skills";
import { addressOf } from "../address.ts";
import { diffOf } from "../diff.ts";
import { filesIn, installedTree } from "../installed.ts";
import { withoutPassword } from "../local-trees.ts";
import type { SkillMarket } from "../market.ts";
import { problemsAfterInstall } from "../notices.ts";
import { foldersIn, packageOf } from "../package.ts";
import { skillKey } from "../place.ts";
import { CATALOG_URL } from "../plugins/marketplace.ts";
import type { Sources } from "../plugins/sources.ts";
import { notOnGitHub } from "../skill-sources.ts";
import { withTree } from "../tree.ts";
import { inMemory, isPublished, pluginDetails, skillDetails, textOfFile } from "./details.ts";
import { Downloads } from "./downloads.ts";
import { itemOfPlugin, itemOfSkill, ownPlugins } from "./installed-items.ts";
import { contentsOf, meaningOf, sourceAddress } from "./look-in.ts";
import { marketplacesOf, offerOfListing, pluginKey } from "./offers.ts";

type Result<Name extends keyof MarketplaceBrowser> = ReturnType<MarketplaceBrowser[Name]>;

const folderOf = ({ folders, path }: PluginStatus): string => folders?.root ?? dirname(path);

export class Browser implements MarketplaceBrowser {
  private readonly downloads = new Downloads();

  constructor(
    private readonly workspace: Workspace,
    private readonly skills: Skills,
    private readonly market: SkillMarket,
    private readonly sources: Sources,
  ) {}

  meaningOf(text: string): Result<"meaningOf"> {
    return meaningOf(text, this.workspace.root);
  }

  async search(request: SearchRequest, signal?: AbortSignal): Result<"search"> {
    if (this.meaningOf(request.query ?? "") !== "words") return { offers: [], hasNext: false };
    const { items, hasNext } = await this.market.search(request, signal);
    return { offers: items.map(offerOfListing), hasNext };
  }

  async lookIn(text: string, signal?: AbortSignal): Promise<SourceContents> {
    if (CATALOG_URL.test(text)) return { source: withoutPassword(text), offers: [], marketplace: text };
    const address = sourceAddress(text, this.workspace.root);
    return withTree(await this.market.sources.open(address, signal), (tree) => contentsOf(tree, address, this.skills));
  }

  marketplaces(): Result<"marketplaces"> {
    return marketplacesOf(this.sources.added);
  }

  async installed(): Result<"installed"> {
    const { workspace } = this;
    const [skills, installer] = [
      await this.skills.list({ withDisabled: true }),
      await workspace.find(PLUGIN_INSTALLER),
    ];
    const plugins = ownPlugins(workspace.plugins());
    const ofPlugins = (await workspace.problems()).filter(({ plugin }) => plugins.some(({ id }) => id === plugin));
    return {
      items: [
        ...skills.items.map((skill) => itemOfSkill(skill, this.market)),
        ...(await Promise.all(plugins.map((plugin) => itemOfPlugin(plugin, installer, this.sources)))),
      ].sort((a, b) => a.name.localeCompare(b.name)),
      problems: [...skills.problems, ...ofPlugins],
    };
  }

  async detailsOf({ kind, name }: ItemName): Promise<ItemDetails> {
    if (kind === "plugin") {
      const [plugin, installer] = [this.pluginNamed(name), await this.workspace.find(PLUGIN_INSTALLER)];
      const facts = (plugin.manifest && installer?.factsOf(plugin.manifest)) ?? { notes: [], adds: [], sections: [] };
      return pluginDetails(
        plugin.manifest ?? plugin,
        facts,
        installedTree(folderOf(plugin)),
        installer?.originOf(plugin),
      );
    }
    const skill = await this.skills.get(name, { withDisabled: true });
    const files = installedTree(dirname(skill.path));
    const { body } = await this.skills.describe(readText(skill.path), name);
    return skillDetails({ ...skill, instructions: body, notes: [] }, files, this.market.originOf(skill.path));
  }

  preview(
    { kind, source, folder }: Pick<Offer, "kind" | "source" | "folder">,
    signal?: AbortSignal,
  ): Promise<ItemPreview> {
    return kind === "skill" ? this.previewSkill(source, folder, signal) : this.previewPlugin(source, signal);
  }

  async readFile(of: { id: string } | ItemName, path: string): Result<"readFile"> {
    if ("id" in of) return textOfFile(inMemory(this.downloads.get(of.id).files), path);
    const folder =
      of.kind === "plugin"
        ? folderOf(this.pluginNamed(of.name))
        : dirname((await this.skills.get(of.name, { withDisabled: true })).path);
    if ((await this.workspace.get(PATHS)).classify(join(folder, path)).class === "credential")
      return { note: "This file may contain credentials, so it is not shown." };
    return textOfFile(installedTree(folder), path);
  }

  checkUpdate({ kind, name }: ItemName, signal?: AbortSignal): Promise<ItemUpdate | undefined> {
    return kind === "skill" ? this.skillUpdate(name, signal) : this.pluginUpdate(name, signal);
  }

  async install(id: string, where: "user" | "workspace" = "user"): Result<"install"> {
    return this.downloads.get(id).install(where);
  }

  private async previewSkill(source: string, folder: string | undefined, signal?: AbortSignal): Promise<ItemPreview> {
    const { market, skills } = this;
    // Without a folder it is from SkillsMP, whose links must not name anything on this machine.
    const address = addressOf(source, folder && this.workspace.root);
    if (!folder && address.kind !== "github") throw notOnGitHub(source);
    const tree =
      (folder && (await market.sources.reopen(source, signal))) || (await market.sources.open(address, signal));
    const skill = await withTree(tree, async () => {
      const [found = "."] = await foldersIn(tree, skills, { skill: folder });
      return packageOf(tree, found, skills);
    });
    const id = this.downloads.keep({
      files: skill.files,
      install: async (where) => {
        const problems = await problemsAfterInstall([await market.install(skill, where)], skills);
        const done = `Installed ${skill.name}${where === "workspace" ? " for this project" : ""}.`;
        return { text: [done, ...problems.map(({ message }) => message)].join("\n"), actions: actionsOf(...problems) };
      },
    });
    const details = skillDetails(skill, inMemory(skill.files), skill);
    const [places, refusals] = [[] as ItemPreview["places"], new Set<string>()];
    for (const where of ["user", "workspace"] as const)
      await market.checkInstall?.(skill, where).then(
        () => places.push(where),
        (error: unknown) => refusals.add(messageOf(error)),
      );
    return { ...details, id, key: skillKey(skill), places, refusals: [...refusals] };
  }

  private async previewPlugin(source: string, signal?: AbortSignal): Promise<ItemPreview> {
    const installer = await this.workspace.get(PLUGIN_INSTALLER);
    const plugin = await installer.prepare(source, { signal });
    const { files, manifest, facts } = plugin;
    const id = this.downloads.keep({
      files,
      install: (where) => installer.install(plugin, { project: where === "workspace" }),
    });
    const details = await pluginDetails(manifest, facts, inMemory(files), plugin);
    const key = pluginKey(await this.sources.shareable(plugin.source));
    // A project can list only bundles.
    return {
      ...details,
      id,
      key,
      isNative: !manifest.bundle,
      places: manifest.bundle ? ["user", "workspace"] : ["user"],
      refusals: [],
    };
  }

  private async skillUpdate(name: string, signal?: AbortSignal): Promise<ItemUpdate | undefined> {
    const update = await this.market.checkUpdate(name, signal);
    if (!update.diff) return undefined;
    const id = this.downloads.keep({
      files: update.fresh.files,
      install: async () => {
        await this.market.applyUpdate(name, update);
        return { text: `Updated ${name}.` };
      },
    });
    return { id, diff: update.diff, edited: update.edited };
  }

  private async pluginUpdate(name: string, signal?: AbortSignal): Promise<ItemUpdate | undefined> {
    const [old, installer] = [this.pluginNamed(name), await this.workspace.get(PLUGIN_INSTALLER)];
    const plugin = await installer.prepareUpdate(old, signal);
    const { files, changes, preview } = plugin;
    if (changes === "") return undefined;
    const id = this.downloads.keep({
      files,
      install: async () => ({ text: await installer.applyUpdate(plugin, old) }),
    });
    // The installed files are listed without packages, which would all seem to be new.
    const compared = files.filter((file) => isPublished(file) && !/(?:^|\/)node_modules\//.test(file.path));
    const diff = diffOf((await filesIn(folderOf(old))).filter(isPublished), compared);
    return { id, diff, summary: changes ?? preview, edited: false };
  }

  private pluginNamed(name: string): PluginStatus {
    const plugin = ownPlugins(this.workspace.plugins()).find(({ id }) => id === name);
    if (plugin) return plugin;
    throw new SleepyError({ code: "usage.unknown-plugin", problem: `The plugin "${name}" is not installed.` });
  }
}
