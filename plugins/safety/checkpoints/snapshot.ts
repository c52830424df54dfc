import fs from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { codeOf, ifPresent, SleepyError } from "#kernel/api";
import type { CheckpointClock, FileVersion } from "#kernel/contracts/changes";
import type { Baseline, Baselines } from "./baseline.ts";
import { isFromThisBoot, readCache, writeCache } from "./caches.ts";
import { contentAt, entryAt, signatureOf, type Store, versionOf } from "./store.ts";

const MAX_FILES = 50_000;
const MAX_REPOSITORIES = 100;
export const MAX_SNAPSHOT_BYTES = 256 * 1024 ** 2;
/** A file may change again within the tick of its time stamp, which on some file systems is this long. */
const TICK_MS = 2000;

export interface FileState {
  path: string;
  /** Empty when there is no file. */
  signature: string;
  version?: FileVersion;
  /** The signature of the stored copy. Missing if it could not be stored after a command. */
  copy?: string;
  size?: number;
  modifiedAt?: number;
  changedAt?: number;
  /** Why there is no version. */
  skipped?: string;
  bornAt?: number;
  /** When a file whose birth time may be false was last made or moved. */
  arrivedAt?: number;
  /** The file had been unchanged for long enough that any later change must show in its signature. */
  settled?: boolean;
}

/** The workspace at one moment: baselines, and every file that may differ from them. */
export interface Snapshot {
  at: number;
  baselines: Baseline[];
  files: FileState[];
  /** The `.git` of each nested repository. */
  gitFolders?: string[];
  /** Some files were not listed or not copied, so it cannot be the checkpoint for the next command. */
  incomplete?: boolean;
}

export const tooLarge = (limit: number): string => `it is larger than checkpointMaxFileBytes (${limit} bytes)`;
export const OVER_BUDGET = "the checkpoint would need more than 256 MiB of file copies";

function refuse(problem: string): never {
  throw new SleepyError({ code: "checkpoint.refused", problem });
}

export class Snapshotter {
  /** Saves the next snapshot from reading the same files again. */
  private readonly lastSnapshot: string;

  constructor(
    private readonly store: Store,
    private readonly baselines: Baselines,
    private readonly maxFileBytes: number,
    private readonly clock: CheckpointClock,
  ) {
    this.lastSnapshot = join(store.own, "last-look");
  }

  /** The snapshot before a command. It fails unless the copies could be stored. */
  async takeBefore(withIgnored: boolean): Promise<Snapshot & { ignored?: string[] }> {
    this.refuseHomeOrRoot();
    const at = Date.now();
    const top = await this.baselines.at("");
    const [{ paths, ...found }, ignoredAtTop] = await Promise.all([
      this.list([top], [], true),
      withIgnored ? this.baselines.ignored(top) : undefined,
    ]);
    let ignored = ignoredAtTop;
    for (const nested of found.baselines.slice(1)) ignored = ignored?.concat(await this.baselines.ignored(nested));
    const known = isFromThisBoot(this.lastSnapshot)
      ? (readCache(this.lastSnapshot) as FileState[] | undefined)
      : undefined;
    return { at, ...found, ignored, files: this.readFiles(paths, known ?? [], at, true) };
  }

  /** The snapshot after a command, against the same baselines. `more` are files that git may not report. */
  async takeAfter(earlier: Snapshot, more: string[]): Promise<Snapshot> {
    const at = Date.now();
    for (const baseline of earlier.baselines) await this.baselines.repair(baseline);
    const known = [...earlier.files.map(({ path }) => path), ...more];
    const { paths, ...found } = await this.list([...earlier.baselines], known, false);
    const files = this.readFiles(paths, earlier.files, at, false);
    const worthRemembering = files.filter(({ copy, settled }) => copy && settled);
    try {
      writeCache(this.store, this.lastSnapshot, worthRemembering);
    } catch {
      // The next snapshot reads the files again.
    }
    return { at, ...found, files, incomplete: files.some(({ version, copy }) => version && !copy) };
  }

  copiedFilesOnly(earlier: Snapshot): Snapshot {
    const paths = earlier.files.map(({ path }) => path);
    return { ...earlier, files: this.readFiles(paths, earlier.files, Date.now(), false), incomplete: true };
  }

  /** Adds the nested repositories that it finds to `baselines`. */
  private async list(
    baselines: Baseline[],
    known: string[],
    isFirst: boolean,
  ): Promise<Pick<Snapshot, "baselines" | "gitFolders"> & { paths: string[] }> {
    const paths = new Set(known);
    for (const baseline of baselines) {
      for (const path of await this.baselines.possiblyChanged(baseline, isFirst)) {
        const isDeeper = ({ prefix }: Baseline): boolean =>
          prefix.length > baseline.prefix.length && path.startsWith(prefix);
        if (baselines.some(isDeeper) || join(this.store.root, path).startsWith(this.store.host.home + sep)) continue;
        if (!path.endsWith("/")) paths.add(path);
        else if (entryAt(resolve(this.store.root, path))?.isDirectory())
          baselines.push(await this.baselines.at(path, !isFirst));
      }
      if (paths.size > MAX_FILES)
        refuse(`This folder has more than ${MAX_FILES} files that are neither committed nor ignored.`);
      if (baselines.length > MAX_REPOSITORIES)
        refuse(`This folder contains more than ${MAX_REPOSITORIES} git repositories.`);
    }
    const gitFolders = baselines
      .flatMap(({ prefix }) => (prefix ? `${prefix}.git` : []))
      .filter((path) => entryAt(join(this.store.root, path)));
    return { baselines, gitFolders, paths: [...paths] };
  }

  private readFiles(paths: string[], known: FileState[], at: number, mustCopy: boolean): FileState[] {
    const earlier = new Map(known.map((seen) => [seen.path, seen]));
    const realFolders = new Map<string, boolean>();
    const found = paths.map((path) => {
      const absolute = join(this.store.root, path);
      const folder = dirname(absolute);
      // Where a folder has become a link, the link's target is not this file.
      if (!realFolders.has(folder)) realFolders.set(folder, ifPresent(() => fs.realpathSync(folder)) === folder);
      const stats = realFolders.get(folder) ? entryAt(absolute) : undefined;
      return { path, absolute, stats: stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined };
    });
    let bytes = 0;
    return found
      .sort((one, other) => (one.stats?.size ?? 0) - (other.stats?.size ?? 0))
      .map(({ path, absolute, stats }): FileState => {
        if (!stats)
          return path.includes("\ufffd")
            ? { path, signature: "?", skipped: "its name is not UTF-8" }
            : { path, signature: "" };
        const seen = {
          path,
          signature: signatureOf(stats),
          size: stats.size,
          modifiedAt: stats.mtimeMs,
          changedAt: stats.ctimeMs,
          bornAt: stats.birthtimeMs || stats.ctimeMs,
          // macOS moves the birth time back with the time of writing, which tar, unzip and cp -p set.
          arrivedAt: process.platform === "darwin" && stats.birthtimeMs === stats.mtimeMs ? stats.ctimeMs : undefined,
          settled: this.clock.elapsed(stats.ctimeMs, at) > TICK_MS,
        };
        if (stats.size > this.maxFileBytes) return { ...seen, skipped: tooLarge(this.maxFileBytes) };
        if ((bytes += stats.size) > MAX_SNAPSHOT_BYTES) return { ...seen, skipped: OVER_BUDGET };
        const last = earlier.get(path);
        const isUnchanged = last?.settled && last.signature === seen.signature;
        if (isUnchanged && last.version && last.copy === this.store.signatureOfCopy(last.version.hash)) return last;
        return { ...seen, ...this.copy(absolute, stats, mustCopy) };
      });
  }

  private copy(absolute: string, stats: fs.Stats, mustCopy: boolean): Pick<FileState, "version" | "copy" | "skipped"> {
    let content: Buffer | undefined;
    try {
      content = contentAt(absolute, stats);
    } catch (error) {
      if (!["EACCES", "EPERM", "EBUSY"].includes(codeOf(error) ?? "")) throw error;
      return { skipped: "it could not be read" };
    }
    if (!content) return {};
    // Undo needs the copy from before the command. The hash is enough to recognise what the command left.
    const hash = mustCopy ? this.store.put(content) : this.store.putIfPossible(content);
    return { version: versionOf(hash, stats), copy: this.store.signatureOfCopy(hash) || undefined };
  }

  private refuseHomeOrRoot(): void {
    const { root } = this.store;
    const userFolder = ifPresent(() => fs.realpathSync.native(this.store.userFolder));
    if (dirname(root) === root || `${userFolder}${sep}`.startsWith(root + sep))
      throw new SleepyError({
        code: "checkpoint.wide-folder",
        problem: "SleepyCode does not take checkpoints in a home or root folder.",
      });
  }
}
