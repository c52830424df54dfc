// A move is a deletion and a creation. Reversing only the creation would destroy the file, and reversing only the
// deletion would leave two copies.
import { join, posix } from "node:path";
import type { FileChange, FileNote, FileVersion } from "#kernel/contracts/changes";
import { groupBy } from "./change-log.ts";
import { EMPTY, type Move } from "./find-moves.ts";
import { reverseAll } from "./reverse.ts";
import { entryIfPossible, foldersAbove, type Store } from "./store.ts";

/** The deletions that can wait until all else has been written, because they are in the way of none of it. */
export function deletionsThatCanWait(changes: FileChange[]): Set<FileChange> {
  // Some file systems ignore letter case.
  const written = new Set(changes.flatMap(({ path, after }) => (after ? [path.toLowerCase()] : [])));
  const needed = new Set([...written].flatMap(foldersAbove));
  const isInTheWay = (path: string): boolean =>
    needed.has(path) || [path, ...foldersAbove(path)].some((each) => written.has(each));
  return new Set(changes.filter(({ path, after }) => !after && !isInTheWay(path.toLowerCase())));
}

/** The folders that these files left and that are gone, each with the folder that took its place. Innermost first. */
export function movedFolders(root: string, moves: Move[]): { from: string; to: string }[] {
  const folders = new Map<string, string>();
  for (let { from, to } of moves)
    while (posix.basename(from) === posix.basename(to)) {
      [from, to] = [posix.dirname(from), posix.dirname(to)];
      if (to === "." || folders.has(to) || entryIfPossible(join(root, from))) break;
      folders.set(to, from);
    }
  return [...folders].map(([to, from]) => ({ from, to })).sort((a, b) => b.to.length - a.to.length);
}

/** A move as one step, although several may have made it. */
export function asStep({ from, to, original }: Move): FileChange[] {
  return [
    { path: from, before: original },
    { path: to, after: original },
  ];
}

/**
 * What a moved file should contain at its old path, if it was edited at the new one. `changes` are those of the new
 * path, `present` is what is there now, and `restored` is what the old path would get without those edits.
 */
export function withLaterEdits(
  store: Store,
  changes: FileChange[],
  present: FileVersion,
  restored: FileVersion,
): FileVersion | undefined {
  const asEdits = changes.map((change, index) => (index ? change : { ...change, before: restored }));
  const reversal = reverseAll(store, asEdits, present);
  return "version" in reversal ? reversal.version : undefined;
}

/**
 * The files that must stay because the other side of their move stays. Each of `steps` has changes that were made
 * together and are not undone; `reversible` and `stuck` divide the paths that were asked for.
 */
export function unsafeMoves(
  steps: FileChange[][],
  moves: Move[],
  reversible: Set<string>,
  stuck: Set<string>,
): FileNote[] {
  const unsafe = new Map<string, string>();
  const goesBack = (path: string): boolean => reversible.has(path) && !unsafe.has(path);
  const isHeld = (path: string): boolean => stuck.has(path) || unsafe.has(path);
  for (let known = -1; known < unsafe.size;) {
    known = unsafe.size;
    for (const step of steps) {
      const staying = step.filter(({ path, before }) => before && before.hash !== EMPTY && !goesBack(path));
      const byContent = groupBy(staying, ({ before }) => before?.hash);
      const written = new Set(step.map(({ after }) => after?.hash));
      // A file that was moved and edited at once cannot be told by its content.
      const lost = staying.find(({ path, before, after }) => !after && isHeld(path) && !written.has(before?.hash));
      for (const { path, before, after } of step) {
        const source = after && (byContent.get(after.hash)?.[0] ?? (before ? undefined : lost));
        if (source && goesBack(path))
          unsafe.set(path, `it may contain what was in ${source.path}, which is not being restored`);
      }
    }
    for (const { from, to } of moves)
      if (goesBack(from) && isHeld(to)) unsafe.set(from, `it was moved to ${to}, which is not being undone`);
  }
  return [...unsafe].map(([path, reason]) => ({ path, reason }));
}
