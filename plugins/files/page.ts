const MAX_LINE_CHARS = 2000;
/** Kept free for the notes around a page, so that the toolbox never has to cut one. */
const NOTE_CHARS = 400;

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

export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

function numbered(line: string, number: number, start: number, width: number): string {
  if (line.length - start <= width) return `${number}\t${line.slice(start)}`;
  // Half of a surrogate pair makes some providers refuse the request.
  const end = start + width + ((line.codePointAt(start + width - 1) ?? 0) > 0xffff ? 1 : 0);
  return `${number}\t${line.slice(start, end)} [${line.length - end} more characters: offset=${number} column=${end + 1}]`;
}

/** As many numbered lines as fit in `room`, and how to get the rest. A negative offset counts from the end. */
export function pageOf(lines: string[], { offset = 1, limit = 0, column = 1 }: PageRequest, room: number): string {
  const first = Math.max(1, offset < 0 ? lines.length + offset + 1 : offset);
  if (first > lines.length) return `[There is no line ${first}: the file has ${count(lines.length, "line")}.]`;
  if (column > 1) return numbered(lines[first - 1] ?? "", first, column - 1, room);

  const rows: string[] = [];
  const end = limit > 0 ? Math.min(lines.length, first + limit - 1) : lines.length;
  const width = Math.min(MAX_LINE_CHARS, room);
  for (let number = first, used = 0; number <= end; number++) {
    const row = numbered(lines[number - 1] ?? "", number, 0, width);
    used += row.length + 1;
    if (used > room && rows.length) break;
    rows.push(row);
  }
  const last = first + rows.length - 1;
  if (last < lines.length) rows.push(`[Lines ${first}-${last} of ${lines.length}. Read on with offset=${last + 1}.]`);
  return rows.join("\n");
}
