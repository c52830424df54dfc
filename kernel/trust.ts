import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { SleepyError, ifPresent, messageOf } from "./errors.ts";
import { contentHash } from "./hash.ts";
import { expand, filesUnder } from "./patterns.ts";
import { saveFile } from "./state-files.ts";

const VERSION = 1;

interface TrustFile {
  version: number;
  folder: string;
  /** The hash of each item when the user consented to it, by its path from the folder. */
  consents: Record<string, string>;
  /** The user has consented to some items, but has not trusted the folder. */
  itemsOnly?: boolean;
}

export function folderKey(folder: string): string {
  return contentHash(folder).slice(0, 16);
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
    private readonly folder: string,
  ) {
    this.path = join(home, "trust", `${folderKey(folder)}.json`);
    this.file = readTrustFile(this.path);
  }

  get trusted(): boolean {
    return this.file !== undefined && !this.file.itemsOnly;
  }

  allows(path: string): boolean {
    const consented = this.file?.consents[relative(this.folder, path)];
    return consented !== undefined && consented === ifPresent(() => hashOf(path));
  }

  /** Why an item that `allows` refused is held back, and what to do. */
  get advice(): string {
    return `${this.trusted ? "it is new or has changed since you trusted this folder" : "this folder is not trusted"}. Read it, then run "sleepycode trust".`;
  }

  async grant(paths: string[], itemsOnly = false): Promise<void> {
    const added = Object.fromEntries(paths.map((path) => [relative(this.folder, path), hashOf(path)]));
    const file: TrustFile = { version: VERSION, folder: this.folder, consents: { ...this.file?.consents, ...added } };
    if (itemsOnly && !this.trusted) file.itemsOnly = true;
    try {
      await saveFile(this.path, `${JSON.stringify(file, null, 2)}\n`);
    } catch (cause) {
      throw new SleepyError({
        code: "trust.unwritable",
        problem: `Trust was not saved: ${messageOf(cause)}.`,
        next: "Free some disk space, or make SLEEPYCODE_HOME writable.",
        cause,
      });
    }
  }
}

function hashOf(path: string): string {
  return contentHash(
    ...filesUnder(path, [".git"]).map((file) => contentHash(relative(path, file), readFileSync(file))),
  );
}
