// Remembers which logs may have an open run, so that the others are not read again. It is a cache: the logs are the truth.
import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPresent, replaceFile } from "#kernel/api";
import { EXTENSION } from "./summaries.ts";
import { LOCK_EXTENSION } from "./thread-log.ts";

const VERSION = 1;
/** Some file systems keep times in steps of two seconds. */
const TIME_STEP_MS = 2000;

interface Scan {
  at: number;
  /** The folder's own time. Each run changes it, because it creates and removes its lock there. */
  changedAt: number;
  ids: string[];
}

export class OpenLogs {
  private readonly path: string;
  private scans: Map<string, Scan>;

  constructor(
    home: string,
    private readonly mayBeOpen: (log: string) => boolean,
  ) {
    this.path = join(home, "cache", "open-runs.json");
    this.scans = this.load();
  }

  /** For each folder of threads, when it last changed and the threads that are worth reading. */
  scan(folders: string[]): Map<string, Scan> {
    const before = this.scans;
    this.scans = new Map(folders.map((folder) => [folder, this.scanFolder(folder, before.get(folder))]));
    if (folders.some((folder) => this.scans.get(folder) !== before.get(folder))) this.save();
    return this.scans;
  }

  private scanFolder(folder: string, last: Scan | undefined): Scan {
    const at = Date.now();
    const changedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const since = last && last.at <= at ? last.at - TIME_STEP_MS : 0;
    if (last?.changedAt === changedAt && changedAt < since) return last;
    const names = ifPresent(() => readdirSync(folder)) ?? [];
    const known = new Set(last?.ids);
    const isOpen = (id: string): boolean => {
      const log = join(folder, id + EXTENSION);
      const isNew = known.has(id) || (statSync(log, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= since;
      return isNew && this.mayBeOpen(log);
    };
    const idsWith = (extension: string): string[] =>
      names.filter((name) => name.endsWith(extension)).map((name) => basename(name, extension));
    return { at, changedAt, ids: [...new Set([...idsWith(LOCK_EXTENSION), ...idsWith(EXTENSION).filter(isOpen)])] };
  }

  private load(): Map<string, Scan> {
    try {
      const { version, scans } = JSON.parse(readFileSync(this.path, "utf8")) as {
        version: number;
        scans: [string, Scan][];
      };
      if (version === VERSION && scans.every(([, { ids }]) => ids.every((id) => typeof id === "string")))
        return new Map(scans);
    } catch {
      // Missing or damaged: it is made again.
    }
    return new Map();
  }

  private save(): void {
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      const content = JSON.stringify({ version: VERSION, scans: [...this.scans] });
      replaceFile(this.path, Buffer.from(content), { mode: 0o600, flush: false });
    } catch {
      // A home that cannot be written is still listed.
    }
  }
}
