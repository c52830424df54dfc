import { countLines, linesFrom } from "./lines.ts";

const MAX_LINE_CHARS = 2000;
/** The filter reads this far back, since a page may start inside a private key. */
const LINES_BEFORE = 120;
/** Kept free for the notes around a page, so that the toolbox never has to cut one. */
const NOTE_CHARS = 400;

type Filter = (text: string) => string;

export interface PageRequest {
  offset?: number;
  limit?: number;
  column?: number;
}

export function pageChars(maxChars: number): number {
  return maxChars ? Math.max(maxChars - NOTE_CHARS, maxChars >> 2) : Infinity;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

function numbered(line: string, number: number, start: number, width: number): string {
  if (line.length - start <= width) return `${number}\t${line.slice(start)}`;
  // Half of a surrogate pair makes some providers refuse the request.
  const end = start + width + ((line.codePointAt(start + width - 1) ?? 0) > 0xffff ? 1 : 0);
  return `${number}\t${line.slice(start, end)} [${line.length - end} more characters: offset=${number} column=${end + 1}]`;
}

/** Lines `first` to `last`, or enough of them to fill `room`. They are filtered whole, before any is cut. */
function filteredLines(text: string, first: number, last: number, room: number, filter: Filter): string[] {
  const before = Math.min(LINES_BEFORE, first - 1);
  const lines: string[] = [];
  let used = 0;
  for (const line of linesFrom(text, first - before)) {
    if (lines.push(line) > before) used += Math.min(line.length, MAX_LINE_CHARS) + 1;
    if (used > room || lines.length - before > last - first) break;
  }
  const filtered = filter(lines.join("\n")).split("\n");
  // A plugin's filter may add or remove lines, which would change their numbers.
  return filtered.length === lines.length ? filtered.slice(before) : lines.slice(before).map(filter);
}

/** As many numbered lines as fit in `room`, and how to get the rest. A negative offset counts from the end. */
export function pageOf(text: string, request: PageRequest, room: number, filter: Filter): string {
  const { offset = 1, limit = 0, column = 1 } = request;
  const total = countLines(text);
  const first = Math.max(1, offset < 0 ? total + offset + 1 : offset);
  if (first > total) return `[There is no line ${first}: the file has ${count(total, "line")}.]`;
  const lines = filteredLines(text, first, column > 1 ? first : limit > 0 ? first + limit - 1 : total, room, filter);
  if (column > 1) return numbered(lines[0] ?? "", first, column - 1, room);

  const rows: string[] = [];
  let used = 0;
  for (const line of lines) {
    const row = numbered(line, first + rows.length, 0, Math.min(MAX_LINE_CHARS, room));
    used += row.length + 1;
    if (used > room && rows.length) break;
    rows.push(row);
  }
  const last = first + rows.length - 1;
  if (last < total) rows.push(`[Lines ${first}-${last} of ${total}. Continue with offset=${last + 1}.]`);
  return rows.join("\n");
}
