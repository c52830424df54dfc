import { asUtf8, contentHash, inEncodingOf } from "#kernel/api";
import type { ChangedFile, FileChange, FileVersion, Hunk, Selection } from "#kernel/contracts/changes";
import type { Thread } from "#kernel/contracts/threads";
import { type Entry, groupBy, ChangeLog } from "./change-log.ts";
import { sidesByPath } from "./find-moves.ts";
import { applyEdits, editsBetween, hasTooManyLines, type LineEdit, linesOf } from "./merge.ts";
import { reverseAll } from "./reverse.ts";
import { movesAmong, selectWithMoves } from "./selection.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";

const CONTEXT_LINES = 3;
const NOTHING = Buffer.alloc(0);

function marked(mark: string, lines: string[]): string[] {
  return lines.flatMap((line) => {
    const text = mark + Buffer.from(line, "latin1").toString();
    return text.endsWith("\n") ? [text.slice(0, -1)] : [text, "\\ No newline at end of file"];
  });
}

/** Each hunk, with the edits to `old` that it shows. */
function hunksOf(old: string[], fresh: string[]): { hunk: Hunk; edits: LineEdit[] }[] {
  const groups: LineEdit[][] = [];
  for (const edit of editsBetween(old, fresh)) {
    if (edit.start - (groups.at(-1)?.at(-1)?.end ?? -Infinity) > 2 * CONTEXT_LINES) groups.push([]);
    groups.at(-1)?.push(edit);
  }
  let shift = 0;
  return groups.map((edits) => {
    const from = Math.max(0, (edits[0]?.start ?? 0) - CONTEXT_LINES);
    const to = Math.min(old.length, (edits.at(-1)?.end ?? 0) + CONTEXT_LINES);
    const lines = edits
      .flatMap(({ start, end, lines: added }, index) => [
        marked(" ", old.slice(edits[index - 1]?.end ?? from, start)),
        marked("-", old.slice(start, end)),
        marked("+", added),
      ])
      .concat([marked(" ", old.slice(edits.at(-1)?.end, to))])
      .flat();
    const growth = edits.reduce((sum, edit) => sum + edit.lines.length - (edit.end - edit.start), 0);
    const place = { oldStart: from + 1, oldLines: to - from, newStart: from + 1 + shift, newLines: to - from + growth };
    shift += growth;
    return { hunk: { id: contentHash(String(from), lines.join("\n")).slice(0, 6), ...place, lines }, edits };
  });
}

/** The file's `after`, as it would be had this hunk not been made. */
export function withoutHunk(file: ChangedFile, id: string): Buffer | undefined {
  const { before, beforeMove, recreated, after = NOTHING } = file;
  const start = recreated ? NOTHING : (beforeMove ?? before ?? NOTHING);
  const old = linesOf(asUtf8(start));
  const content = applyEdits(
    old,
    hunksOf(old, linesOf(asUtf8(after))).flatMap(({ hunk, edits }) => (hunk.id === id ? [] : edits)),
  );
  return content && inEncodingOf(start.length ? start : after, content);
}

function whyOpaque(contents: Buffer[]): ChangedFile["opaque"] {
  if (contents.some((content) => content.includes(0))) return "binary";
  return contents.some(hasTooManyLines) ? "large" : undefined;
}

type Diff = Pick<ChangedFile, "added" | "removed" | "opaque" | "hunks">;

const NO_DIFF: Diff = { added: 0, removed: 0, hunks: [] };

export function diffOf(before: Buffer = NOTHING, after: Buffer = NOTHING): Diff {
  const [old, fresh] = [asUtf8(before), asUtf8(after)];
  const opaque = whyOpaque([old, fresh]);
  const hunks = opaque ? [] : hunksOf(linesOf(old), linesOf(fresh)).map(({ hunk }) => hunk);
  const count = (mark: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(mark)).length;
  return { added: count("+"), removed: count("-"), opaque, hunks };
}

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
