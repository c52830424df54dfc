import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Problem } from "../contracts/problems.ts";
import { contentHash } from "./hash.ts";
import { stampOf } from "./patterns.ts";
import { saveFile } from "./save-file.ts";

export interface ReadFile {
  items: Record<string, unknown>[];
  problems: Problem[];
}

type Entries = Record<string, ReadFile & { stamp: string }>;

/** Spares a launch from parsing files that have not changed. Losing it costs only time. */
export class FileCache {
  private readonly path: string;
  private readonly stored: Entries = {};
  private readonly used: Entries = {};
  private changed = false;

  /** `version` covers whatever else decides how a file is read. */
  constructor(
    home: string,
    name: string,
    private readonly version: string,
  ) {
    this.path = join(home, "cache", `${contentHash(name)}.json`);
    try {
      const file = JSON.parse(readFileSync(this.path, "utf8")) as { version: string; entries: Entries };
      if (file.version === version) this.stored = file.entries;
    } catch {
      // It is filled again below.
    }
  }

  async get(path: string, read: () => Promise<ReadFile>): Promise<ReadFile> {
    const stamp = stampOf(path);
    let entry = this.stored[path];
    if (entry?.stamp !== stamp) {
      entry = { ...(await read()), stamp };
      this.changed = true;
    }
    return (this.used[path] = entry);
  }

  async save(): Promise<void> {
    if (this.changed)
      await saveFile(this.path, JSON.stringify({ version: this.version, entries: this.used }), 0o600).catch(
        () => undefined,
      );
  }
}
