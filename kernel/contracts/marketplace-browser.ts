// Skills and plugins in one form, for a client that lets the user browse them.
import type { CommandResult } from "./commands.ts";
import type { Source } from "./kernel.ts";
import type { SearchRequest } from "./marketplace.ts";
import type { PluginFacts } from "./plugin-installer.ts";
import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

export interface ItemName {
  kind: "skill" | "plugin";
  name: string;
}

/** A skill or a plugin that can be installed. */
export interface Offer extends ItemName {
  /** An installed item with the same key came from here. */
  key: string;
  description: string;
  source: string;
  /** A skill's folder, if the source has several. */
  folder?: string;
  /** The repository or the marketplace, in short. */
  from: string;
  keywords?: string[];
  stars?: number;
  /** In epoch milliseconds. */
  updatedAt?: number;
  /** As far as can be told without downloading it. */
  hasServers?: boolean;
}

export interface InstalledItem extends ItemName {
  /** See `Offer`. Absent if it was not installed from a source. */
  key?: string;
  description: string;
  layer: Source;
  /** Its SKILL.md or its manifest. */
  path: string;
  /** The source that it was installed from. */
  from?: string;
  /** For a skill, the plugin that it came with. */
  plugin?: string;
  /** A plugin with a plugin.yaml, which is not a bundle. */
  isNative?: boolean;
  hasServers?: boolean;
  state: "enabled" | "disabled" | "not-loaded";
  /** Why it is not loaded, or why `can` lacks something, in sentences. */
  notes: string[];
  /** A client offers only these, so that nothing is refused after the user has chosen it. */
  can: ("use" | "update" | "enable" | "disable" | "remove")[];
}

export interface ItemDetails extends PluginFacts {
  name: string;
  description: string;
  version?: string;
  source?: string;
  commit?: string;
  /** Its page on GitHub. */
  link?: string;
  /** A skill's instructions, or a plugin's README. */
  markdown?: string;
  files: { path: string; bytes: number; executable: boolean }[];
}

/** Something that was downloaded, and is kept in memory under `id`. */
export interface ItemPreview extends ItemDetails, Pick<InstalledItem, "isNative"> {
  id: string;
  /** The key that it has once it is installed. */
  key: string;
  /** Where it can be installed. */
  places: ("user" | "workspace")[];
  /** Why it cannot be installed in the other places. */
  refusals: string[];
}

export interface ItemUpdate {
  id: string;
  /** A unified diff of the files. */
  diff: string;
  /** For a plugin: what changes in what will run, and in its parts. */
  summary?: string;
  /** The user has changed the installed files, and would lose those changes. */
  edited: boolean;
}

export interface AddedMarketplace {
  name: string;
  source?: string;
  description?: string;
  /** Absent if it cannot be read. */
  plugins?: number;
}

export interface SourceContents {
  /** Without a password. It is written as an `AddedMarketplace` writes it. */
  source: string;
  offers: Offer[];
  /** What to pass to `plugins marketplaces add`, if the source is a marketplace. */
  marketplace?: string;
}

/** Only `search`, `lookIn`, `preview` and `checkUpdate` use the network. Nothing here asks for approval. */
export interface MarketplaceBrowser {
  /** `other` is a folder or a git URL, which can take long to open. */
  meaningOf(text: string): "words" | "github" | "other";
  /** Searches SkillsMP. It finds nothing for a link or a path, which is never sent there. */
  search(request: SearchRequest, signal?: AbortSignal): Promise<{ offers: Offer[]; hasNext: boolean }>;
  lookIn(source: string, signal?: AbortSignal): Promise<SourceContents>;
  /** The added marketplaces and all their plugins, from the saved copies. */
  marketplaces(): Promise<{ items: AddedMarketplace[]; offers: Offer[]; problems: Problem[] }>;
  /** Every skill, and the plugins that are not built in. It includes the disabled ones. */
  installed(): Promise<{ items: InstalledItem[]; problems: Problem[] }>;
  detailsOf(item: ItemName): Promise<ItemDetails>;
  preview(offer: Pick<Offer, "kind" | "source" | "folder">, signal?: AbortSignal): Promise<ItemPreview>;
  /** One of the `files` of a preview or an installed item. Without `text`, `note` says why it is not shown. */
  readFile(of: { id: string } | ItemName, path: string): Promise<{ text?: string; note?: string }>;
  /** Undefined if it is up to date. */
  checkUpdate(item: ItemName, signal?: AbortSignal): Promise<ItemUpdate | undefined>;
  /** Writes exactly the preview or update with this id. Fails with `marketplace.not-previewed` if it is no longer kept. */
  install(id: string, where?: "user" | "workspace"): Promise<Pick<CommandResult, "text" | "actions">>;
}

export const MARKETPLACE_BROWSER: Token<MarketplaceBrowser> = "marketplace-browser";
