import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "#kernel/api";
import type { Locks } from "#kernel/contracts/locks";
import type { Inboxes, TaskRun } from "#kernel/contracts/tasks";
import { needsAttention } from "./inbox.ts";
import { TaskStore } from "./store.ts";

/** A folder that changed this recently may change again without getting a new time. */
const TIME_STEP_MS = 2000;

/** Reads the task runs of every folder, and reads a task's records again only when they have changed. */
export class AllInboxes {
  private readonly known = new Map<string, { changedAt: number; runs: TaskRun[] }>();

  constructor(
    private readonly folder: string,
    private readonly locks: Locks,
  ) {}

  read(): Inboxes {
    const inboxes: Inboxes = { items: [], watchedFolders: [this.folder] };
    for (const key of ifPresent(() => readdirSync(this.folder)) ?? []) {
      inboxes.watchedFolders.push(join(this.folder, key));
      for (const store of TaskStore.all(join(this.folder, key))) {
        inboxes.watchedFolders.push(store.runsFolder);
        inboxes.items.push(...this.runsOf(store).map((run) => ({ key, run: this.asItIsNow(store, run) })));
      }
    }
    return inboxes;
  }

  private runsOf(store: TaskStore): TaskRun[] {
    const changedAt = ifPresent(() => statSync(store.runsFolder).mtimeMs) ?? 0;
    const known = this.known.get(store.folder);
    if (known?.changedAt === changedAt) return known.runs;
    const isSettled = Date.now() - changedAt > TIME_STEP_MS;
    const runs = store.runs().filter((run) => run.status === "running" || needsAttention(run));
    if (isSettled) this.known.set(store.folder, { changedAt, runs });
    return runs;
  }

  /** The record of a run whose process died still says that it is running. */
  private asItIsNow(store: TaskStore, run: TaskRun): TaskRun {
    if (run.status !== "running" || [store.lockOf(run.id), store.lock].some((lock) => this.locks.holder(lock)))
      return run;
    return { ...run, status: "interrupted" };
  }
}
