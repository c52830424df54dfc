// A command or another process changes the file on disk. An editor that has unsaved typing in that file does not load the change.
import type { FileChange, FileVersion } from "#kernel/contracts/changes";
import { changedBytes, editsBetween, hasTooManyLines, linesOf } from "./merge.ts";
import { reverseOne } from "./reverse.ts";
import { sameContent, type Store } from "./store.ts";

/** Roughly how many characters must be deleted and typed to get from one content to the other. */
function distance(from: Buffer, to: Buffer): number {
  if ([from, to].some(hasTooManyLines)) {
    const { start, end, bytes } = changedBytes(from, to);
    return end - start + bytes.length;
  }
  const lines = linesOf(from);
  return editsBetween(lines, linesOf(to)).reduce((sum, edit) => {
    const [old, fresh] = [lines.slice(edit.start, edit.end).join(""), edit.lines.join("")];
    const shortest = Math.min(old.length, fresh.length);
    let [head, tail] = [0, 0];
    while (head < shortest && old[head] === fresh[head]) head++;
    while (head + tail < shortest && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
    return sum + old.length + fresh.length - 2 * (head + tail);
  }, 0);
}

export function isMissingFromEditor(store: Store, change: FileChange, unsaved: FileVersion): boolean {
  const reversal = reverseOne(store, change, unsaved);
  if ("version" in reversal) return sameContent(reversal.version, unsaved);
  const [before, after, typed] = [change.before, change.after, unsaved].map((each) => each && store.get(each.hash));
  return Boolean(before && after && typed && distance(before, typed) < distance(after, typed));
}
