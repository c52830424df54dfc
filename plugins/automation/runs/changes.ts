import { Listeners } from "#kernel/api";
import type { Channels } from "#kernel/contracts/channels";
import type { ListedRun } from "#kernel/contracts/run-list";
import type { Undo } from "#kernel/contracts/tokens";
import { FolderWatcher } from "./folder-watcher.ts";
import { Holders } from "./holders.ts";

/** While runs are busy, the list is read no more often than this. */
const INTERVAL_MS = 300;

export interface Reading {
  runs: ListedRun[];
  /** The folders in which a change may change `runs`. */
  folders: string[];
}

/** Reads the list again after its files change, and tells the listeners if it is different. */
export class Changes {
  private readonly listeners = new Listeners();
  private readonly folders = new FolderWatcher(() => this.check());
  private holders?: Holders;
  private count = 0;
  private shown?: string;
  private timer?: NodeJS.Timeout;
  private isReading = false;
  private isStale = false;
  private readAt = -Infinity;

  constructor(
    private readonly read: () => Promise<Reading>,
    private readonly findChannels: () => Promise<Channels | undefined>,
  ) {}

  add(listener: () => void): Undo {
    const remove = this.listeners.add(() => listener());
    let isActive = true;
    if (this.count++ === 0) this.check();
    return () => {
      remove();
      if (isActive && --this.count === 0) this.stop();
      isActive = false;
    };
  }

  stop(): void {
    this.count = 0;
    clearTimeout(this.timer);
    this.holders?.close();
    this.timer = this.shown = this.holders = undefined;
    this.folders.watch([]);
  }

  check(): void {
    this.isStale = true;
    if (this.count <= 0 || this.timer || this.isReading) return;
    const wait = Math.max(0, this.readAt + INTERVAL_MS - performance.now());
    this.timer = setTimeout(() => void this.refresh(), wait).unref();
  }

  private async refresh(): Promise<void> {
    [this.timer, this.isReading, this.isStale] = [undefined, true, false];
    // If the list cannot be read, the listeners get the error when they ask for it.
    const reading = await this.read().catch(() => undefined);
    const channels = await this.findChannels().catch(() => undefined);
    [this.isReading, this.readAt] = [false, performance.now()];
    if (this.count <= 0) return;
    if (reading && channels) this.holders ??= new Holders(channels, () => this.check());
    if ((reading && this.folders.watch(reading.folders)) || this.isStale) this.check();
    const shown = JSON.stringify(reading?.runs ?? null);
    if (shown === this.shown) return;
    this.shown = shown;
    this.listeners.tell();
  }
}
