// Lines are read as Latin-1, so that every byte of any encoding comes back as it was.
import { diffArrays } from "diff";

const MAX_EDITS = 3000;
/** Each line in a list takes about forty bytes of memory. */
const MAX_LINES = 1_000_000;
const NEWLINE = 10;

/** Replaces the lines from `start` up to `end`. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

export const inOrder = (one: LineEdit, other: LineEdit): number => one.start - other.start || one.end - other.end;

export function linesOf(content: Buffer): string[] {
  return content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function hasTooManyLines(content: Buffer): boolean {
  if (content.length <= MAX_LINES) return false;
  let lines = 0;
  for (let at = 0; at < content.length; at++) if (content[at] === NEWLINE) lines++;
  return lines > MAX_LINES;
}

/** The smallest range of `from` that contains all its differences from `to`, and its replacement. */
export function changedBytes(from: Buffer, to: Buffer): { start: number; end: number; bytes: Buffer } {
  let [head, tail] = [0, 0];
  const shortest = Math.min(from.length, to.length);
  while (head < shortest && from[head] === to[head]) head++;
  while (head + tail < shortest && from[from.length - 1 - tail] === to[to.length - 1 - tail]) tail++;
  return { start: head, end: from.length - tail, bytes: to.subarray(head, to.length - tail) };
}

/** For a file with too many lines to compare. It merges only if one side's changes all come before the other's. */
function mergeApart(base: Buffer, one: Buffer, other: Buffer): Buffer | undefined {
  const [a, b] = [changedBytes(base, one), changedBytes(base, other)];
  const [first, second] = a.start < b.start ? [a, b] : [b, a];
  const between = base.subarray(first.end, second.start);
  if (!between.includes(NEWLINE)) return undefined;
  return Buffer.concat([base.subarray(0, first.start), first.bytes, between, second.bytes, base.subarray(second.end)]);
}

export function editsBetween(from: string[], to: string[]): LineEdit[] {
  let [head, tail] = [0, 0];
  const shortest = Math.min(from.length, to.length);
  while (head < shortest && from[head] === to[head]) head++;
  while (head + tail < shortest && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const [old, fresh] = [from.slice(head, from.length - tail), to.slice(head, to.length - tail)];
  if (!old.length && !fresh.length) return [];
  const parts = old.length && fresh.length ? diffArrays(old, fresh, { maxEditLength: MAX_EDITS }) : undefined;
  if (!parts) return [{ start: head, end: head + old.length, lines: fresh }];

  const edits: LineEdit[] = [];
  let at = head;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && edits.at(-1)?.end !== at) edits.push({ start: at, end: at, lines: [] });
    if (!added) at += value.length;
    const edit = edits.at(-1);
    if (edit && added) edit.lines = edit.lines.concat(value);
    if (edit && removed) edit.end = at;
  }
  return edits;
}

/** `edits` are in order. Undefined if they overlap, or would join two lines into one. */
export function applyEdits(base: string[], edits: LineEdit[]): Buffer | undefined {
  const pieces: string[][] = [];
  let last: LineEdit | undefined;
  for (const edit of edits) {
    const samePlace = last?.start === edit.start && last.end === edit.end;
    if (samePlace && last?.lines.join("") === edit.lines.join("")) continue;
    if (samePlace || edit.start < (last?.end ?? 0)) return undefined;
    pieces.push(base.slice(last?.end ?? 0, edit.start), edit.lines);
    last = edit;
  }
  const lines = [...pieces, base.slice(last?.end ?? 0)].flat();
  return lines.slice(0, -1).every((line) => line.endsWith("\n")) ? Buffer.from(lines.join(""), "latin1") : undefined;
}

/** `base` with the changes of both others. Undefined if they conflict. */
export function mergeContents(base: Buffer, one: Buffer, other: Buffer): Buffer | undefined {
  if ([base, one, other].some((content) => content.includes(0))) return undefined;
  if ([base, one, other].some(hasTooManyLines)) return mergeApart(base, one, other);
  const lines = linesOf(base);
  const edits = [one, other].flatMap((content) => editsBetween(lines, linesOf(content)));
  return applyEdits(lines, edits.sort(inOrder));
}
