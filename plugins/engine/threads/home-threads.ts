import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { folderKey } from "#kernel/api";
import type { HomeThreads, LastRun } from "#kernel/contracts/threads";
import { readLabels, saveLabels } from "./labels.ts";
import { lastEvent } from "./last-event.ts";
import { WORKTREES } from "./moved-folders.ts";
import { OpenLogs } from "./open-logs.ts";
import { EXTENSION, isStored, openingOf, rootOf, storedLogs, threadFolders } from "./summaries.ts";
import { TurnReader } from "./turn-reader.ts";

/** Besides those with an open run. Each costs a file watcher. */
const WATCHED_FOLDERS = 50;

const sizeOf = (log: string): number => statSync(log, { throwIfNoEntry: false })?.size ?? 0;

/** One log that cannot be read must not hide the other runs. Opening its thread reports the reason. */
function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A quick test that rules out nearly all old threads. */
function mayBeOpen(log: string): boolean {
  const size = sizeOf(log);
  const start = lastEvent(log, "run-start", size);
  if (!start) return false;
  const end = lastEvent(log, "run-end", size);
  const isOver = end && end.offset > start.offset && end.event.status !== "paused";
  const isPlain = isOver && !start.event.background && end.event.error?.code !== "run.interrupted";
  return !isPlain && !(isOver && readLabels(log).seenRun === start.event.seq) && !openingOf(log).header?.parent;
}

export class HomeThreadFiles implements HomeThreads {
  private readonly open: OpenLogs;
  private readonly readers = new Map<string, TurnReader>();
  private watched: string[] = [];

  constructor(
    private readonly home: string,
    private readonly holderOf: (folder: string, id: string) => string | undefined,
  ) {
    this.open = new OpenLogs(home, (log) => ifReadable(() => mayBeOpen(log)) ?? false);
  }

  openRuns(): LastRun[] {
    const scans = [...this.open.scan(threadFolders(this.home))].sort(([, a], [, b]) => b.changedAt - a.changedAt);
    this.watched = scans.filter(([, { ids }], rank) => ids.length || rank < WATCHED_FOLDERS).map(([folder]) => folder);
    const logs = scans.flatMap(([folder, { ids }]) => ids.map((id) => join(folder, id + EXTENSION)));
    return logs.flatMap((log) => {
      const run = ifReadable(() => this.read(log));
      const start = this.readers.get(log)?.start;
      if (!run || !start) return [];
      if (run.where || run.status === "running") return run;
      const { archived, seenRun } = readLabels(log);
      return !archived && seenRun !== start.seq && (start.background || run.status === "waiting") ? run : [];
    });
  }

  lastRun(id: string): LastRun | undefined {
    const log = this.logOf(id);
    return log ? this.read(log) : undefined;
  }

  latestIn(root: string): LastRun | undefined {
    const logs = storedLogs(this.folderOf(folderKey(root))).sort((a, b) => b.updatedAt - a.updatedAt);
    for (const { path } of logs) {
      const run = !readLabels(path).archived && ifReadable(() => this.read(path));
      if (run) return run;
    }
    return undefined;
  }

  locate(id: string): ReturnType<HomeThreads["locate"]> {
    const log = this.logOf(id);
    const root = log && rootOf(log);
    if (!log || !root) return undefined;
    const origin = threadFolders(this.home).find((folder) =>
      existsSync(join(folder, WORKTREES, basename(dirname(log)))),
    );
    return { root, originKey: origin && basename(origin) };
  }

  rootOfKey(key: string): string | undefined {
    const folder = this.folderOf(key);
    return rootOf(storedLogs(folder)[0]?.path ?? join(folder, EXTENSION));
  }

  async dismiss(id: string): Promise<void> {
    const log = this.logOf(id);
    const seenRun = log && lastEvent(log, "run-start", sizeOf(log))?.event.seq;
    if (log && seenRun && readLabels(log).seenRun !== seenRun) await saveLabels(log, { seenRun });
  }

  watchedFolders(): string[] {
    return [join(this.home, "threads"), ...this.watched];
  }

  private folderOf(key: string): string {
    return join(this.home, "threads", key);
  }

  private logOf(id: string): string | undefined {
    const folder = threadFolders(this.home).find((each) => isStored(each, id));
    return folder && join(folder, id + EXTENSION);
  }

  private read(log: string): LastRun | undefined {
    const { header, name } = openingOf(log);
    if (!header || header.parent) return void this.readers.delete(log);
    const id = basename(log, EXTENSION);
    const reader = this.readers.get(log) ?? new TurnReader(log);
    this.readers.set(log, reader);
    // The lock is looked at before and after, so that a run which starts or ends meanwhile does not seem to have died.
    const before = this.holderOf(dirname(log), id);
    reader.read(sizeOf(log));
    const holder = before ?? this.holderOf(dirname(log), id);
    const root = rootOf(log) ?? header.workspace;
    return reader.start && { id, name: readLabels(log).name ?? name, root, ...reader.summary(holder) };
  }
}
