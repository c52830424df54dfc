import { rm } from "node:fs/promises";
import { Listeners, Queue } from "#kernel/api";
import { FILE_LIST, OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import { languageOf } from "./file-kinds.ts";
import { IndexerProcess } from "./indexer-process.ts";
import { readActivity, saveActivity } from "./recency.ts";
import type { Store } from "./store/store.ts";

/** Brings the stored index up to date, one job at a time. */
export class IndexUpdater {
  /** The files of the running job, until it is done. */
  listed: string[] = [];
  leftOut = 0;
  /** Notified when the files are listed, and after each segment. */
  readonly progress = new Listeners();
  private readonly indexer: IndexerProcess;
  private readonly queue = new Queue();
  private waiting?: Promise<void>;

  constructor(
    host: Host,
    private readonly workspace: Workspace,
    private readonly store: Store,
    private readonly signal: AbortSignal,
  ) {
    this.indexer = new IndexerProcess(host, [workspace.root, store.folder]);
  }

  /** Callers share a job that has not begun, since it will see all their changes. */
  updateAll(): Promise<void> {
    return (this.waiting ??= this.enqueue(() => {
      this.waiting = undefined;
      return this.readEverything();
    }));
  }

  updatePaths(given: string[]): Promise<void> {
    return this.enqueue(async () => {
      const boundary = await this.workspace.get(PATHS);
      const found = given.map((path) => boundary.classify(path));
      this.store.sync();
      // Only a listing can say whether a new file is ignored.
      if (!found.every((each) => OPEN_CLASSES.includes(each.class) && this.store.files.has(each.relative)))
        return this.readEverything();
      await this.read(
        found.map(({ relative }) => relative),
        false,
      );
    });
  }

  rebuild(): Promise<void> {
    return this.enqueue(async () => {
      await this.indexer.stop();
      this.store.close();
      await rm(this.store.folder, { recursive: true, force: true });
      await this.readEverything();
    });
  }

  async stop(): Promise<void> {
    await this.indexer.stop();
    await this.queue.run(async () => {});
  }

  private enqueue(job: () => Promise<void>): Promise<void> {
    return this.queue.run(() => (this.signal.throwIfAborted(), job()));
  }

  private async readEverything(): Promise<void> {
    const all = await (await this.workspace.get(FILE_LIST)).under(".", this.signal);
    const most = this.workspace.settings.get("indexMaxFiles");
    this.leftOut = Math.max(0, all.length - most);
    if (this.leftOut) all.sort();
    const kept = this.leftOut ? [...all.filter(languageOf), ...all.filter((path) => !languageOf(path))] : all;
    this.listed = kept.slice(0, most);
    this.progress.tell();
    try {
      // Callers that waited for the list get their answer before the process is started.
      await new Promise(setImmediate);
      const [activity] = await Promise.all([readActivity(this.workspace, this.signal), this.read(this.listed, true)]);
      const indexed = [...activity].filter(([path]) => this.store.files.has(path));
      await saveActivity(this.store.folder, new Map(indexed));
    } finally {
      this.listed = [];
    }
  }

  private async read(paths: string[], complete: boolean): Promise<void> {
    this.signal.throwIfAborted();
    await this.indexer.run({ paths, complete }, () => this.progress.tell());
    this.store.sync();
  }
}
