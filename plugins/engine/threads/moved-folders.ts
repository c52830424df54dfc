// Brings a folder's threads along when the folder is renamed or moved.
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderKey, ifPresent } from "#kernel/api";
import type { Locks } from "#kernel/contracts/locks";
import { type FolderRecord, identityOf, markerIn, readRecord, writeRecord } from "./identity.ts";
import { labelsPath } from "./labels.ts";
import { noteChange } from "./order.ts";
import { EXTENSION, storedLogs } from "./summaries.ts";
import { LOCK_EXTENSION } from "./thread-log.ts";

const MAX_NEIGHBOURS = 2000;
/** Stores the last thread's id, so that finding it takes the same time however many there are. */
export const LATEST = "latest";
/** Contains an empty file for each worktree that has threads, named by its key. */
export const WORKTREES = "worktrees";

export const idsIn = (folder: string): string[] => storedLogs(folder).map(({ id }) => id);
const inodeOf = (identity: string): string | undefined => identity.split("-")[0];

export class MovedFolders {
  constructor(
    private readonly home: string,
    private readonly locks: Locks,
  ) {}

  threadsOf(root: string): string {
    return join(this.home, "threads", folderKey(root));
  }

  /** Usually this is one stat and one small read. */
  follow(root: string): void {
    const id = identityOf(root);
    const previous = readRecord(markerIn(this.threadsOf(root)));
    if (!id || previous?.id === id) return;
    try {
      this.settle({ id, path: root });
      // Until the folder that was here is opened again, this one would show its threads.
      const path = previous && neighbourWith(previous.id, root);
      if (path) this.settle({ id: previous.id, path });
    } catch {
      // The home may be read-only. No thread is lost, and the next start tries again.
    }
  }

  /** Moves nothing, and returns false, if one of the threads is in use. */
  move(ids: string[], from: string, to: string): boolean {
    if (ids.some((id) => this.locks.holder(join(from, id + LOCK_EXTENSION)))) return false;
    if (!ids.length) return true;
    const hadThreads = idsIn(to).length > 0;
    mkdirSync(to, { recursive: true, mode: 0o700 });
    const take = (name: string): void => {
      if (existsSync(join(from, name)) && !existsSync(join(to, name)))
        ifPresent(() => renameSync(join(from, name), join(to, name)));
    };
    for (const id of ids) {
      // The log goes last, so that a move which was killed is finished the next time.
      for (const name of [`${id}.files`, labelsPath(id + EXTENSION), id + EXTENSION]) take(name);
      noteChange(to, id);
    }
    rmSync(join(to, LATEST), { force: true });
    if (idsIn(from).length) return true;
    take(WORKTREES);
    if (!hadThreads) take(LATEST);
    return true;
  }

  private settle(folder: FolderRecord): void {
    const threads = this.threadsOf(folder.path);
    this.displace(folder, threads);
    const known = readRecord(this.recordOf(folder.id));
    const isElsewhere = known && known.path !== folder.path;
    // A snapshot or a second mount has the identity of its original.
    const isTwin = isElsewhere && identityOf(known.path) === known.id && realpathSync.native(known.path) === known.path;
    if (isElsewhere && !isTwin && !this.collect(known, threads)) return;
    if (!existsSync(threads)) return;
    if (!isTwin) writeRecord(this.recordOf(folder.id), folder);
    writeRecord(markerIn(threads), folder);
  }

  /** Notes which threads belong to the folder that had this path before, since it may have been moved. */
  private displace({ id, path }: FolderRecord, threads: string): void {
    const previous = readRecord(markerIn(threads));
    if (!previous || previous.id === id) return;
    const file = this.recordOf(previous.id);
    const record = readRecord(file);
    if (record?.path !== path || record.threads) return;
    // Its inode was given to this folder, so it was deleted.
    if (inodeOf(previous.id) === inodeOf(id)) rmSync(file, { force: true });
    else writeRecord(file, { ...record, threads: idsIn(threads) });
  }

  private collect({ id, path, threads }: FolderRecord, to: string): boolean {
    const from = this.threadsOf(path);
    const ids = threads ? new Set(threads) : undefined;
    const own = idsIn(from).filter((each) => !ids || ids.has(each));
    if (!this.move(own, from, to)) return false;
    if (readRecord(markerIn(from))?.id === id) rmSync(markerIn(from), { force: true });
    return true;
  }

  private recordOf(id: string): string {
    return join(this.home, "folders", `${id}.json`);
  }
}

function neighbourWith(id: string, root: string): string | undefined {
  const names = readdirSync(dirname(root)).slice(0, MAX_NEIGHBOURS);
  return names.map((name) => join(dirname(root), name)).find((path) => identityOf(path) === id);
}
