// Git keeps only whether a file is executable, so the permissions of clean files are read before a command changes them.
import { join } from "node:path";
import { type Baseline, listingOf, pathsIn } from "./baseline.ts";
import { CLOCK_SLACK_MS, entryIfPossible, readIfPossible, type Store } from "./store.ts";

/** About 2,000 files. More are read in the background, so that no command waits for them. */
const SMALL_LISTING_BYTES = 200_000;
const FILES_AT_A_TIME = 200;
/** Lets a quick command finish first. */
const BACKGROUND_DELAY_MS = 200;

/** Git compares change times by the second, so it misses a chmod in the same second as the change before it. */
const isThisSecond = (time: number): boolean => time >= Math.floor((Date.now() - CLOCK_SLACK_MS) / 1000) * 1000;

/** The permissions of one baseline's tracked files. Paths are from the workspace root. */
export class CleanModes {
  private readonly modes = new Map<string, number>();
  private readonly recent = new Set<string>();
  private unread?: Iterator<string, undefined>;

  constructor(
    private readonly store: Store,
    private readonly baseline: Baseline,
  ) {
    if ((entryIfPossible(listingOf(baseline))?.size ?? 0) <= SMALL_LISTING_BYTES) this.readAll();
    else this.readLater(Date.now() - CLOCK_SLACK_MS, BACKGROUND_DELAY_MS);
  }

  get(path: string): number | undefined {
    return this.modes.get(path);
  }

  /** Call this before each command, with the files that it mentions. */
  update(named: string[]): void {
    for (const path of this.recent) if (!this.read(path)) this.recent.delete(path);
    for (const path of named) this.read(path);
  }

  readAll(): void {
    this.readSome(Infinity);
  }

  /** The files whose permissions have changed although git may not report it. */
  hiddenChanges(): string[] {
    return [...this.recent].filter((path) => {
      const stats = entryIfPossible(join(this.store.root, path));
      return stats && (stats.mode & 0o777) !== this.modes.get(path);
    });
  }

  private readLater(changedBefore: number, delay = 0): void {
    setTimeout(() => this.readSome(FILES_AT_A_TIME, changedBefore) && this.readLater(changedBefore), delay).unref();
  }

  /** Says whether there may be more. */
  private readSome(count: number, changedBefore?: number): boolean {
    this.unread ??= pathsIn(readIfPossible(listingOf(this.baseline))?.toString() ?? "");
    for (let left = count; left > 0; left--) {
      const { value: path } = this.unread.next();
      if (path === undefined) return false;
      if (this.read(this.baseline.prefix + path, changedBefore)) this.recent.add(this.baseline.prefix + path);
    }
    return true;
  }

  /** Says whether the file has changed in this second. */
  private read(path: string, changedBefore = Infinity): boolean {
    const stats = entryIfPossible(join(this.store.root, path));
    if (!stats?.isFile() || stats.ctimeMs >= changedBefore) return false;
    this.modes.set(path, stats.mode & 0o777);
    return isThisSecond(stats.ctimeMs);
  }
}
