// One marketplace. A copy of what was last read lies in the cache, so that a search or an install need not fetch it.
import fs from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { contentHash, ifPresent, saveFile, SleepyError } from "#kernel/api";
import type { Http } from "#kernel/contracts/http";
import type { Host } from "#kernel/contracts/kernel";
import { Links } from "../copies.ts";
import { download } from "../download.ts";
import { withoutPassword } from "../local-trees.ts";
import { type Tree, withTree } from "../tree.ts";
import { type Catalog, catalogOf } from "./catalog.ts";
import { serverFoldersIn } from "./files.ts";
import { CATALOG_FILES, type Location, locationOf, textOf } from "./location.ts";
import type { Trees } from "./trees.ts";

export interface Tools {
  host: Host;
  http: Http;
  trees: Trees;
}

interface Snapshot {
  /** Names the marketplace.json in messages. */
  path: string;
  text: string;
  commit?: string;
  /** The folders that have a file of MCP servers. */
  serverFolders?: string[];
}

export type Reading = Catalog & Pick<Snapshot, "commit" | "serverFolders">;

const VERSION = 1;
const MAX_CATALOG_BYTES = 16 * 1024 * 1024;
export const CATALOG_URL = /^https?:\/\/(?!(?:www\.)?github\.com\/)[^?#]+\.json(?:[?#].*)?$/i;
const CATALOG_SUFFIX = new RegExp(
  `(?:^|[\\\\/]|(?<=:))(?:${CATALOG_FILES.map((file) => file.replaceAll(".", "\\.").replaceAll("/", "[\\\\/]")).join("|")})$`,
);

export class PluginMarketplace {
  /** What names it from any folder, without a password. */
  readonly source: string;
  /** A `url` is that of the marketplace.json alone. */
  readonly location: Location | { kind: "url"; url: string };
  private readonly files: string[] = CATALOG_FILES;
  private readonly cache: string;

  /** Without a `root`, only an absolute path is taken for a folder. */
  constructor(
    given: string,
    root: string | undefined,
    private readonly tools: Tools,
  ) {
    const text = given.trim();
    if (CATALOG_URL.test(text)) {
      this.source = withoutPassword(text);
      this.location = { kind: "url", url: this.source };
    } else {
      this.location = locationOf(text.replace(CATALOG_SUFFIX, "") || ".", isAbsolute(text) ? dirname(text) : root);
      this.source = textOf(this.location);
      if (this.location.kind === "folder" && fs.statSync(this.source).isFile()) {
        this.location = { kind: "folder", path: dirname(this.source) };
        this.files = [basename(this.source)];
      }
    }
    this.cache = join(tools.host.home, "cache", "marketplaces", contentHash(this.source));
  }

  /** As it was last read. A folder is always read as it is now. */
  async read(signal?: AbortSignal): Promise<Reading> {
    const kept = this.kept();
    return kept ? this.parse(kept) : this.refresh(signal);
  }

  /** As `read`, but it never uses the network. */
  async readOffline(): Promise<Reading> {
    if (this.location.kind === "folder" || this.kept()) return this.read();
    throw new SleepyError({
      code: "marketplace.not-found",
      problem: "There is no saved copy of it.",
    });
  }

  async refresh(signal?: AbortSignal): Promise<Reading> {
    const snapshot = await this.fetch(undefined, signal);
    const reading = await this.parse(snapshot);
    if (this.location.kind === "folder") return reading;
    // Another process may still be reading the commit before.
    const inUse = [snapshot.commit, this.kept()?.commit];
    await saveFile(join(this.cache, "latest.json"), JSON.stringify({ version: VERSION, ...snapshot }));
    for (const name of fs.readdirSync(this.cache))
      if (/^[\da-f]+$/.test(name) && !inUse.includes(name))
        fs.rmSync(join(this.cache, name), { recursive: true, force: true, maxRetries: 3 });
    return reading;
  }

  async readAt(commit: string, signal?: AbortSignal): Promise<Reading> {
    return this.parse(await this.fetch(commit, signal));
  }

  async tree(commit: string | undefined, signal?: AbortSignal): Promise<Tree> {
    if (this.location.kind !== "url")
      return this.tools.trees.open(this.location, { commit, cache: this.cache, signal });
    throw new SleepyError({
      code: "marketplace.refused",
      problem: `The plugin is stored in the marketplace's repository, but ${this.source} is only the list of plugins.`,
      next: "Remove the marketplace, and add its repository instead.",
    });
  }

  forget(): void {
    fs.rmSync(this.cache, { recursive: true, force: true, maxRetries: 3 });
  }

  private kept(): Snapshot | undefined {
    const text = ifPresent(() => fs.readFileSync(join(this.cache, "latest.json"), "utf8"));
    try {
      const kept = JSON.parse(text ?? "") as Snapshot & { version: number };
      return kept.version === VERSION ? kept : undefined;
    } catch {
      return undefined;
    }
  }

  private async parse({ text, path, commit, serverFolders }: Snapshot): Promise<Reading> {
    return { ...(await catalogOf(text, path, this.tools.host)), commit, serverFolders };
  }

  private async fetch(commit: string | undefined, signal?: AbortSignal): Promise<Snapshot> {
    const decoded = (bytes: Buffer): string => new TextDecoder().decode(bytes);
    if (this.location.kind === "url") {
      const service = { name: "The marketplace's server", http: this.tools.http, maxBytes: MAX_CATALOG_BYTES, signal };
      return { path: this.source, text: decoded(await download(this.source, service)) };
    }
    return withTree(await this.tree(commit, signal), async (tree) => {
      const links = new Links(tree);
      for (const file of this.files) {
        const entry = links.entries.get((await links.realPath(file)) ?? "");
        if (!entry) continue;
        const path = this.files === CATALOG_FILES ? `${this.source}/${file}` : this.source;
        if (entry.size <= MAX_CATALOG_BYTES)
          return {
            path,
            text: decoded(await tree.read(entry)),
            commit: tree.commit,
            serverFolders: serverFoldersIn(tree),
          };
        throw new SleepyError({
          code: "marketplace.too-large",
          problem: `${path} is over the limit of ${MAX_CATALOG_BYTES >> 20} MiB.`,
        });
      }
      throw new SleepyError({
        code: "marketplace.not-found",
        problem: `${this.source} is not a marketplace, because it has none of these files: ${CATALOG_FILES.join(", ")}.`,
        actions: [{ label: "Install it as a plugin", command: ["plugins", "install", this.source] }],
      });
    });
  }
}
