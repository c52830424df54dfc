import { structuredPatch } from "diff";

const CONTEXT_LINES = 3;
const MAX_EDITS = 2000;
const MAX_DIFF_CHARS = 100_000;
const NEWLINE = 10;
const BLOCK = 4096;

export interface Diff {
  diff: string;
  added: number;
  removed: number;
}

/** The hunks that turn `before` into `after`. Its cost follows the size of the change, not of the file. */
export function unifiedDiff(before: Buffer, after: Buffer): Diff {
  if (before.includes(0) || after.includes(0))
    return { diff: `Binary file: ${before.length} bytes before, ${after.length} after.\n`, added: 0, removed: 0 };
  const { start, tail } = sharedEnds(before, after);
  const [old = "", fresh = ""] = [before, after].map((bytes) => bytes.toString("utf8", start, bytes.length - tail));
  let skipped = 0;
  for (let at = before.indexOf(NEWLINE); at >= 0 && at < start; at = before.indexOf(NEWLINE, at + 1)) skipped++;
  const hunks = structuredPatch("", "", old, fresh, "", "", { context: CONTEXT_LINES, maxEditLength: MAX_EDITS })
    ?.hunks ?? [replacement(old, fresh)];
  const range = (first: number, count: number): string => `${first + skipped - (count ? 0 : 1)},${count}`;
  const text = hunks
    .map(
      (hunk) =>
        `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
    )
    .join("");
  const count = (mark: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(mark)).length, 0);
  const diff =
    text.length > MAX_DIFF_CHARS
      ? `${text.slice(0, MAX_DIFF_CHARS)}\n\\ ${text.length - MAX_DIFF_CHARS} more characters are not shown\n`
      : text;
  return { diff, added: count("+"), removed: count("-") };
}

function replacement(
  old: string,
  fresh: string,
): { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] } {
  const [removed = [], added = []] = [old, fresh].map((text) => (text ? text.replace(/\n$/, "").split("\n") : []));
  return {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)],
  };
}

/** The bytes at each end that the two share, in whole lines, less those needed as context. */
function sharedEnds(before: Buffer, after: Buffer): { start: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start + BLOCK <= shortest && !before.compare(after, start, start + BLOCK, start, start + BLOCK))
    start += BLOCK;
  while (start < shortest && before[start] === after[start]) start++;
  let tail = 0;
  while (start + tail < shortest && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  let end = before.length - tail;
  for (let lines = 0; lines <= CONTEXT_LINES; lines++) {
    const from = lines ? start - 2 : start - 1;
    start = from < 0 ? 0 : before.lastIndexOf(NEWLINE, from) + 1;
    end = before.indexOf(NEWLINE, end) + 1 || before.length;
  }
  return { start, tail: before.length - end };
}
