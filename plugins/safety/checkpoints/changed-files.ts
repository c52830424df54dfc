import { contentHash } from "#kernel/api";
import type { ChangedFile, Hunk, Selection } from "#kernel/contracts/changes";
import type { Thread } from "#kernel/contracts/threads";
import { type Entry, groupBy, ChangeLog } from "./change-log.ts";
import { applyEdits, editsBetween, hasTooManyLines, type LineEdit, linesOf } from "./merge.ts";
import { reverseAll } from "./reverse.ts";
import { select } from "./selection.ts";
import { sameVersion, type Store } from "./store.ts";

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
export function withoutHunk({ before = NOTHING, after = NOTHING }: ChangedFile, id: string): Buffer | undefined {
  const old = linesOf(before);
  return applyEdits(
    old,
    hunksOf(old, linesOf(after)).flatMap(({ hunk, edits }) => (hunk.id === id ? [] : edits)),
  );
}

function whyOpaque(contents: Buffer[]): ChangedFile["opaque"] {
  if (contents.some((content) => content.includes(0))) return "binary";
  return contents.some(hasTooManyLines) ? "large" : undefined;
}

/** `entries` are one file's. Undefined when they cancel out. */
export function netChange(store: Store, path: string, entries: Entry[]): ChangedFile | undefined {
  const last = entries.at(-1)?.after;
  const reversal = reverseAll(store, entries, last);
  const first = "version" in reversal ? reversal.version : entries[0]?.before;
  if (sameVersion(first, last)) return undefined;
  const [before, after] = [first, last].map((version) => version && store.get(version.hash));
  const opaque = (first && !before) || (last && !after) ? "expired" : whyOpaque([before ?? NOTHING, after ?? NOTHING]);
  const hunks = opaque ? [] : hunksOf(linesOf(before ?? NOTHING), linesOf(after ?? NOTHING)).map(({ hunk }) => hunk);
  const count = (mark: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(mark)).length;
  return {
    path,
    status: !first ? "created" : last ? "modified" : "deleted",
    before,
    after,
    added: count("+"),
    removed: count("-"),
    opaque,
    hunks,
    kept: entries.every(({ kept, step }) => kept || !step),
    doubt: entries.find(({ doubt, kept }) => doubt && !kept)?.doubt,
  };
}

export function changedFiles(store: Store, thread: Thread, selection: Selection): ChangedFile[] {
  const entries = select(new ChangeLog(thread), selection).entries.filter(({ disowned }) => !disowned);
  return [...groupBy(entries, ({ path }) => path)].flatMap(([path, own]) => netChange(store, path, own) ?? []);
}
