// A move is a deletion and a creation. Reversing only the creation would destroy the file.
import type { FileChange, FileNote } from "#kernel/contracts/changes";
import { groupBy } from "./change-log.ts";
import { EMPTY, type Move } from "./find-moves.ts";
import { foldersAbove } from "./store.ts";

/** The deletions that can wait until all else has been written, because they are in the way of none of it. */
export function deletionsThatCanWait(changes: FileChange[]): Set<FileChange> {
  // Some file systems ignore letter case.
  const written = new Set(changes.flatMap(({ path, after }) => (after ? [path.toLowerCase()] : [])));
  const needed = new Set([...written].flatMap(foldersAbove));
  const isInTheWay = (path: string): boolean =>
    needed.has(path) || [path, ...foldersAbove(path)].some((each) => written.has(each));
  return new Set(changes.filter(({ path, after }) => !after && !isInTheWay(path.toLowerCase())));
}

/** A move as one step, although several may have made it. */
export function asStep({ from, to, original }: Move): FileChange[] {
  return [
    { path: from, before: original },
    { path: to, after: original },
  ];
}

/**
 * The files that must stay because the file that their content came from is not being restored. Each of `steps` has
 * changes that were made together and are not undone; `reversible` and `stuck` divide the paths that were asked for.
 */
export function unsafeMoves(steps: FileChange[][], reversible: Set<string>, stuck: Set<string>): FileNote[] {
  const unsafe = new Map<string, string>();
  const goesBack = (path: string): boolean => reversible.has(path) && !unsafe.has(path);
  for (let known = -1; known < unsafe.size;) {
    known = unsafe.size;
    for (const step of steps) {
      const staying = step.filter(({ path, before }) => before && before.hash !== EMPTY && !goesBack(path));
      const byContent = groupBy(staying, ({ before }) => before?.hash);
      // A file that was moved and edited at once cannot be told by its content.
      const lost = staying.find(({ path, after }) => !after && (stuck.has(path) || unsafe.has(path)));
      for (const { path, before, after } of step) {
        const source = after && (byContent.get(after.hash)?.[0] ?? (before ? undefined : lost));
        if (source && goesBack(path)) unsafe.set(path, source.path);
      }
    }
  }
  return [...unsafe].map(([path, source]) => ({
    path,
    reason: `it may contain what was in ${source}, which is not being restored`,
  }));
}
