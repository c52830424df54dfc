import type { ChangedFile, FileChange, FileVersion, Selection } from "#kernel/contracts/changes";
import type { Thread } from "#kernel/contracts/threads";
import { type Entry, groupBy, ChangeLog } from "./change-log.ts";
import { sidesByPath } from "./find-moves.ts";
import { diffOf, NO_DIFF } from "./hunks.ts";
import { reverseAll } from "./reverse.ts";
import { movesAmong, selectWithMoves } from "./selection.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";

/** `entries` are one file's. Undefined when they cancel out. */
function netChange(store: Store, path: string, entries: Entry[]): FileChange | undefined {
  const after = entries.at(-1)?.after;
  const reversal = reverseAll(store, entries, after);
  const before = "version" in reversal ? reversal.version : entries[0]?.before;
  return sameVersion(before, after) ? undefined : { path, before, after };
}

/** The net effect of `entries` on each file. */
export function netChanges(store: Store, entries: Entry[]): ChangedFile[] {
  const byPath = groupBy(entries, ({ path }) => path);
  const changes = [...byPath].flatMap(([path, own]) => netChange(store, path, own) ?? []);
  const changed = new Map(changes.map((change) => [change.path, change]));
  const moves = movesAmong(store, entries).filter(({ from, to }) => changed.has(from) && changed.has(to));
  const sides = sidesByPath(moves);
  const contentOf = (version: FileVersion | undefined): Buffer | undefined => version && store.get(version.hash);
  return changes.map(({ path, before: first, after: last }) => {
    const { movedFrom, movedTo, recreated } = sides.get(path) ?? {};
    const start = movedFrom ? changed.get(movedFrom)?.before : first;
    const [old, after] = [contentOf(start), contentOf(last)];
    const isExpired = (start && !old) || (last && !after);
    const hasNoDiff = movedTo || (movedFrom && sameContent(start, last));
    const own = [path, movedFrom].flatMap((each) => byPath.get(each ?? "") ?? []);
    return {
      path,
      status: !first ? "created" : last ? "modified" : "deleted",
      before: movedFrom ? contentOf(first) : old,
      after,
      ...(isExpired
        ? { ...NO_DIFF, opaque: "expired" }
        : hasNoDiff
          ? NO_DIFF
          : diffOf(recreated ? undefined : old, after)),
      kept: own.every(({ kept, step }) => kept || !step),
      doubt: own.find(({ doubt, kept }) => doubt && !kept)?.doubt,
      ...sides.get(path),
      ...(movedFrom && { beforeMove: old }),
    };
  });
}

export function changedFiles(store: Store, thread: Thread, selection: Selection): ChangedFile[] {
  const { entries } = selectWithMoves(store, new ChangeLog(thread), selection);
  return netChanges(
    store,
    entries.filter(({ disowned }) => !disowned),
  );
}
