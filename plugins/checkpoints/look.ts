import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { codeOf, ifPresent, SleepyError } from "#kernel/api";
import type { FileVersion } from "#kernel/contracts/changes";
import { type Baseline, type Baselines, signatureOf } from "./baseline.ts";
import { entryAt, type Store } from "./store.ts";

const MAX_FILES = 50_000;
const MAX_REPOSITORIES = 100;
export const MAX_LOOK_BYTES = 256 * 1024 ** 2;
/** A file may change again within the tick of its time stamp, which on some file systems is this long. */
const TICK_MS = 2000;

export interface Seen {
  path: string;
  /** Empty when there is no file. */
  signature: string;
  version?: FileVersion;
  /** Why there is no copy. */
  skipped?: string;
  bornAt?: number;
  /** When a file whose birth time may be false was last made or moved. */
  arrivedAt?: number;
  /** It had been still for long enough that any later change must show in its signature. */
  settled?: boolean;
}

/** The workspace at one moment: baselines, and every file that may differ from them. */
export interface Look {
  at: number;
  baselines: Baseline[];
  files: Seen[];
  /** The `.git` of each nested repository. */
  gitFolders?: string[];
}

export const tooLarge = (limit: number): string => `it is over checkpointMaxFileBytes (${limit} bytes)`;
export const OVER_BUDGET = "more than 256 MiB of files would have had to be copied";
const lastLookIn = (own: string): string => join(own, "last-look.json");

export function forgetLastLook(own: string): void {
  fs.rmSync(lastLookIn(own), { force: true });
}

function refuse(problem: string): never {
  throw new SleepyError({ code: "checkpoint.refused", problem });
}

export class Looker {
  constructor(
    private readonly store: Store,
    private readonly baselines: Baselines,
    private readonly maxFileBytes: number,
  ) {}

  /** With `earlier`, it is taken against the same baselines, so that the two can be compared. */
  async look(earlier?: Look): Promise<Look> {
    this.refuseWideFolder();
    const at = Date.now();
    const baselines = earlier ? [...earlier.baselines] : [await this.baselines.at("")];
    const paths = new Set(earlier?.files.map(({ path }) => path));
    for (const baseline of baselines) {
      for (const path of await this.baselines.suspects(baseline)) {
        const isDeeper = ({ prefix }: Baseline): boolean =>
          prefix.length > baseline.prefix.length && path.startsWith(prefix);
        if (baselines.some(isDeeper) || join(this.store.root, path).startsWith(this.store.host.home + sep)) continue;
        if (!path.endsWith("/")) paths.add(path);
        else if (entryAt(resolve(this.store.root, path))?.isDirectory())
          baselines.push(await this.baselines.at(path, Boolean(earlier)));
      }
      if (paths.size > MAX_FILES)
        refuse(`The folder has over ${MAX_FILES} files that are neither committed nor ignored.`);
      if (baselines.length > MAX_REPOSITORIES) refuse(`The folder holds over ${MAX_REPOSITORIES} repositories.`);
    }
    const gitFolders = baselines
      .flatMap(({ prefix }) => (prefix ? `${prefix}.git` : []))
      .filter((path) => entryAt(join(this.store.root, path)));
    return { at, baselines, gitFolders, files: this.see([...paths], earlier?.files ?? this.lastSeen(), at) };
  }

  /** Saves the next look from reading the same files again. */
  remember({ files }: Look): void {
    this.store.write(
      lastLookIn(this.store.own),
      JSON.stringify(files.filter(({ version, settled }) => version && settled)),
    );
  }

  private lastSeen(): Seen[] {
    try {
      return JSON.parse(fs.readFileSync(lastLookIn(this.store.own), "utf8")) as Seen[];
    } catch {
      return [];
    }
  }

  private see(paths: string[], known: Seen[], at: number): Seen[] {
    const earlier = new Map(known.map((seen) => [seen.path, seen]));
    const realFolders = new Map<string, boolean>();
    const found = paths.map((path) => {
      const absolute = join(this.store.root, path);
      const folder = dirname(absolute);
      // Where a folder has become a link, what lies behind it is not this file.
      if (!realFolders.has(folder)) realFolders.set(folder, ifPresent(() => fs.realpathSync(folder)) === folder);
      const stats = realFolders.get(folder) ? entryAt(absolute) : undefined;
      return { path, absolute, stats: stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined };
    });
    let bytes = 0;
    return found
      .sort((one, other) => (one.stats?.size ?? 0) - (other.stats?.size ?? 0))
      .map(({ path, absolute, stats }): Seen => {
        if (!stats)
          return path.includes("\ufffd")
            ? { path, signature: "?", skipped: "its name is not UTF-8" }
            : { path, signature: "" };
        const seen = {
          path,
          signature: signatureOf(stats),
          bornAt: stats.birthtimeMs || stats.ctimeMs,
          // macOS moves the birth time back with the time of writing, which tar, unzip and cp -p set.
          arrivedAt: process.platform === "darwin" && stats.birthtimeMs === stats.mtimeMs ? stats.ctimeMs : undefined,
          settled: stats.ctimeMs < at - TICK_MS,
        };
        if (stats.size > this.maxFileBytes) return { ...seen, skipped: tooLarge(this.maxFileBytes) };
        if ((bytes += stats.size) > MAX_LOOK_BYTES) return { ...seen, skipped: OVER_BUDGET };
        const last = earlier.get(path);
        if (last?.settled && last.signature === seen.signature) return last;
        try {
          return { ...seen, version: this.store.capture(absolute, stats) };
        } catch (error) {
          if (!["EACCES", "EPERM", "EBUSY"].includes(codeOf(error) ?? "")) throw error;
          return { ...seen, skipped: "it could not be read" };
        }
      });
  }

  private refuseWideFolder(): void {
    const { root, host } = this.store;
    const userFolder = ifPresent(() => fs.realpathSync.native(host.env.HOME ?? host.env.USERPROFILE ?? homedir()));
    if (dirname(root) === root || `${userFolder}${sep}`.startsWith(root + sep))
      refuse("A home or root folder is never snapshotted.");
  }
}
