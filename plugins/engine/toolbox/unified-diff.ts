import { structuredPatch } from "diff";
import { asUtf8 } from "#kernel/api";

const CONTEXT_LINES = 3;
const MAX_EDITS = 2000;
const MAX_DIFF_CHARS = 100_000;
const MAX_FILTERED_CHARS = MAX_DIFF_CHARS + 20_000;
const MAX_BYTES_PER_CHAR = 3;
/** Comparing takes about a hundred bytes of memory for each line. */
const MAX_COMPARED_LINES = 600_000;
const NEWLINE = 10;
const BLOCK = 4096;

export interface Diff {
  diff: string;
  added: number;
  removed: number;
}

interface Change {
  /** At least as much of the diff as is shown. */
  text: string;
  length: number;
  added: number;
  removed: number;
}

/**
 * The hunks that turn `before` into `after`. Its cost follows the size of the change, not of the file.
 * `filter` gets the text before it is cut, so that it sees every secret whole.
 */
export function unifiedDiff(before: Buffer, after: Buffer, filter = (text: string) => text): Diff {
  [before, after] = [asUtf8(before), asUtf8(after)];
  if (before.includes(0) || after.includes(0))
    return { diff: `Binary file: ${before.length} bytes before, ${after.length} after.\n`, added: 0, removed: 0 };
  const { start, tail } = sharedEnds(before, after);
  const [old, fresh] = [before.subarray(start, before.length - tail), after.subarray(start, after.length - tail)];
  const skipped = countLines(before.subarray(0, start));
  const { text, length, added, removed } = compared(old, fresh, skipped) ?? replaced(old, fresh, skipped);
  const shown = filter(text.slice(0, MAX_FILTERED_CHARS));
  const diff =
    length > MAX_DIFF_CHARS
      ? `${shown.slice(0, MAX_DIFF_CHARS)}\n\\ ${length - MAX_DIFF_CHARS} more characters are not shown\n`
      : shown;
  return { diff, added, removed };
}

function countLines(bytes: Buffer): number {
  let lines = bytes.length && bytes.at(-1) !== NEWLINE ? 1 : 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === NEWLINE) lines++;
  return lines;
}

function range(first: number, count: number): string {
  return `${first - (count ? 0 : 1)},${count}`;
}

/** Undefined when there are too many lines or changes to compare. */
function compared(old: Buffer, fresh: Buffer, skipped: number): Change | undefined {
  if (countLines(old) + countLines(fresh) > MAX_COMPARED_LINES) return undefined;
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS };
  const hunks = structuredPatch("", "", old.toString(), fresh.toString(), "", "", options)?.hunks;
  if (!hunks) return undefined;
  const text = hunks
    .map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${range(oldStart + skipped, oldLines)} +${range(newStart + skipped, newLines)} @@\n${lines.join("\n")}\n`,
    )
    .join("");
  const count = (mark: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(mark)).length, 0);
  return { text, length: text.length, added: count("+"), removed: count("-") };
}

/** One hunk that removes all the old lines and adds all the new. */
function replaced(old: Buffer, fresh: Buffer, skipped: number): Change {
  const [removed, added] = [countLines(old), countLines(fresh)];
  const header = `@@ -${range(skipped + 1, removed)} +${range(skipped + 1, added)} @@\n`;
  const marked = (bytes: Buffer, mark: string): string => {
    const start = bytes.toString("utf8", 0, MAX_FILTERED_CHARS * MAX_BYTES_PER_CHAR).replace(/\n$/, "");
    return bytes.length ? `${mark}${start.replace(/\n/g, `\n${mark}`)}\n` : "";
  };
  const text = header + marked(old, "-") + marked(fresh, "+");
  const whole = header.length + old.length + fresh.length + removed + added;
  return { text, length: text.length > MAX_FILTERED_CHARS ? whole : text.length, added, removed };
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
