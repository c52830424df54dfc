// For a move that cannot be recognised: to another disk, or before this folder had a marker.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { holds, ifPresent, SleepyError } from "#kernel/api";
import type { MissingFolder } from "#kernel/contracts/threads";
import { markerIn, readRecord } from "./identity.ts";
import { idsIn, type MovedFolders } from "./moved-folders.ts";
import { EXTENSION, openingOf, rootOf, storedLogs } from "./summaries.ts";

export function missingFolders(moved: MovedFolders, own: string, home: string): MissingFolder[] {
  const all = dirname(own);
  const folders = (ifPresent(() => readdirSync(all)) ?? []).map((name) => join(all, name));
  return folders
    .flatMap((folder) => {
      const marked = readRecord(markerIn(folder))?.path;
      if (folder === own || (marked && existsSync(marked))) return [];
      const logs = storedLogs(folder).sort((a, b) => b.updatedAt - a.updatedAt);
      const path = logs[0] && rootOf(logs[0].path);
      // A worktree's threads stay after it is removed.
      if (!path || existsSync(path) || holds(home, path) || moved.threadsOf(path) !== folder) return [];
      return { path, updatedAt: logs[0]?.updatedAt ?? 0 };
    })
    .sort((a, b) => b.updatedAt - a.updatedAt);
}

/** Moves one thread with its subagents' threads, or else all of `from`. Returns the threads that lists show. */
export function adopt(moved: MovedFolders, from: string, to: string, only?: string): string[] {
  const parents = new Map(idsIn(from).map((id) => [id, openingOf(join(from, id + EXTENSION)).header?.parent]));
  const ids = new Set(only ? [only] : parents.keys());
  if (only) for (const id of ids) for (const [child, parent] of parents) if (parent === id) ids.add(child);
  if (moved.move([...ids], from, to)) return [...ids].filter((id) => !parents.get(id));
  throw new SleepyError({
    code: "thread.busy",
    problem: "Nothing was moved, because one of the threads is running.",
    next: "Stop it or wait for it, then try again.",
  });
}
