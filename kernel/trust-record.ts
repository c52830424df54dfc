import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Script } from "./contracts/kernel.ts";
import { SleepyError, ifPresent, messageOf } from "./util/errors.ts";
import { hashOf } from "./util/file-hash.ts";
import { folderKey } from "./util/hash.ts";
import { expand } from "./util/patterns.ts";
import { exists, fileOfScript } from "./util/scripts.ts";
import { saveFile } from "./util/save-file.ts";

const VERSION = 1;

/** Keys in the record that are not extension points: the workspace's settings file, and the services that a plugin replaces. */
export const SETTINGS_RECORD = "(settings)";
export const SERVICES_RECORD = "(services)";

export const STILL_APPLIES =
  "This file was changed or removed after you trusted it, so its earlier restrictions still apply. Review the change before you trust it.";

export type Data = Record<string, unknown>;
/** What one file or plugin restricts, by extension point. */
export type Restrictions = Record<string, Data[]>;

interface TrustFile {
  version: number;
  folder: string;
  /** The hash of each item when the user consented to it, by its path from the folder. */
  consents: Record<string, string>;
  /** The hash that each item had at the consent before that, to which an undo may return it. */
  previous?: Record<string, string>;
  /** The user has consented to some items, but has not trusted the folder. */
  itemsOnly?: boolean;
  /** What each item restricted when it was trusted, with its hash then. The first release did not store this. */
  restrictions?: Record<string, { hash: string; points: Restrictions }>;
}

// A record that cannot be read trusts nothing.
function readTrustFile(path: string): TrustFile | undefined {
  try {
    const file = JSON.parse(readFileSync(path, "utf8")) as TrustFile;
    return file.version === VERSION && typeof file.consents === "object" ? file : undefined;
  } catch {
    return undefined;
  }
}

export function trustedFolders(home: string): string[] {
  return expand(home, "trust/*.json").flatMap((path) => readTrustFile(path)?.folder ?? []);
}

/** One folder's trust as it is stored in the home, where a repository cannot write it. */
export class Consents {
  readonly path: string;
  private readonly file: TrustFile | undefined;

  constructor(
    home: string,
    readonly folder: string,
  ) {
    this.path = join(home, "trust", `${folderKey(folder)}.json`);
    this.file = readTrustFile(this.path);
  }

  get trusted(): boolean {
    return this.file !== undefined && !this.file.itemsOnly;
  }

  get isDamaged(): boolean {
    return !this.file && existsSync(this.path);
  }

  get lacksRecord(): boolean {
    return this.file !== undefined && !this.file.restrictions;
  }

  /** Every item that the user has consented to, whether or not it has changed since. */
  get items(): string[] {
    return Object.keys(this.file?.consents ?? {}).map((name) => join(this.folder, name));
  }

  /** `copy` is the file to compare, where that is not the item itself. */
  allows(path: string, copy = path): boolean {
    const consented = this.file?.consents[relative(this.folder, path)];
    return consented !== undefined && consented === ifPresent(() => hashOf(copy));
  }

  /** The items in `files` that are back at the version which was trusted before the present one. */
  revertedIn(files: string[]): string[] {
    return Object.entries(this.file?.previous ?? {}).flatMap(([name, hash]) => {
      const path = join(this.folder, name);
      return files.includes(fileOfScript(path)) && hash === ifPresent(() => hashOf(path)) ? path : [];
    });
  }

  /** Whether the user has consented to some version of the item. */
  knows(path: string): boolean {
    return this.file?.consents[relative(this.folder, path)] !== undefined;
  }

  /** Undefined for a script that does not exist and never did. */
  scriptAt(path: string, copy = path): Script | undefined {
    if (this.knows(path)) return { path: copy, state: this.allows(path, copy) ? "trusted" : "changed" };
    return exists(copy) ? { path: copy, state: this.lacksRecord ? "trusted" : "new" } : undefined;
  }

  recorded(point: string): { path: string; data: Data }[] {
    return Object.entries(this.file?.restrictions ?? {}).flatMap(([name, { points }]) =>
      (points[point] ?? []).map((data) => ({ path: join(this.folder, name), data })),
    );
  }

  hasRecord(path: string): boolean {
    return this.file?.restrictions?.[relative(this.folder, path)] !== undefined;
  }

  isAsRecorded(path: string): boolean {
    return this.file?.restrictions?.[relative(this.folder, path)]?.hash === ifPresent(() => hashOf(path));
  }

  /** Whether any item that restricts something has changed. */
  get hasChangedRestrictions(): boolean {
    return Object.keys(this.file?.restrictions ?? {}).some((name) => !this.isAsRecorded(join(this.folder, name)));
  }

  /** Why `allows` refused an item, and what to do. It continues a sentence after "because". */
  get reason(): string {
    return `${this.trusted ? "it is new or has changed since you trusted this folder" : "this folder is not trusted"}. Review the content before you trust it.`;
  }

  grant(paths: string[], itemsOnly = false): Promise<void> {
    return this.save(paths, itemsOnly, this.file?.restrictions ?? {});
  }

  /** Replaces the record of restrictions, except for the items in `kept`, and consents to `scripts`. */
  async record(present: Map<string, Restrictions>, kept: string[], scripts: string[]): Promise<void> {
    if (!this.file) return;
    const restrictions = Object.fromEntries(
      [...present].map(([path, points]) => [relative(this.folder, path), { hash: hashOf(path), points }]),
    );
    for (const [name, record] of Object.entries(this.file.restrictions ?? {}))
      if (kept.includes(join(this.folder, name))) restrictions[name] = record;
    await this.save(scripts, true, restrictions);
  }

  private async save(paths: string[], itemsOnly: boolean, restrictions: TrustFile["restrictions"]): Promise<void> {
    const added = Object.fromEntries(paths.map((path) => [relative(this.folder, path), hashOf(path)]));
    const consents = { ...this.file?.consents, ...added };
    const replaced = Object.entries(this.file?.consents ?? {}).filter(([name, hash]) => consents[name] !== hash);
    const previous = { ...this.file?.previous, ...Object.fromEntries(replaced) };
    const file: TrustFile = { version: VERSION, folder: this.folder, consents, previous, restrictions };
    if (itemsOnly && !this.trusted) file.itemsOnly = true;
    try {
      // A hook's command may hold a token.
      await saveFile(this.path, `${JSON.stringify(file, null, 2)}\n`, 0o600);
    } catch (cause) {
      throw new SleepyError({
        code: "trust.unwritable",
        problem: `SleepyCode could not save what you trusted: ${messageOf(cause)}.`,
        next: "Free some disk space, or make SLEEPYCODE_HOME writable.",
        cause,
      });
    }
  }
}
