// Finds text that the model quoted with the wrong indentation or trailing space, and fits its replacement to the file.
import { diffArrays } from "diff";
import type { Replacement } from "./byte-text.ts";

interface Line {
  whole: string;
  indent: string;
  /** Without indentation and trailing space. */
  body: string;
}

/** A line as the model quoted it, and as the file has it. */
interface Pair {
  quoted: Line;
  actual: Line;
}

// Not `trim`, which takes the byte 0xA0 inside a UTF-8 character for a space.
const isBlank = (character: string | undefined): boolean => character === " " || character === "\t";

function parse(whole: string): Line {
  let [start, end] = [0, whole.length];
  while (isBlank(whole[start])) start++;
  while (end > start && isBlank(whole[end - 1])) end--;
  return { whole, indent: whole.slice(0, start), body: whole.slice(start, end) };
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

/** Whole lines are preferred; failing that, the quote may begin and end within a line. */
export function looseMatches(text: string, old: string, replacement: string, most: number): Replacement[] {
  const quote = old.split("\n").map(parse);
  if (!quote.some(({ body }) => body)) return [];
  const wanted = replacement.split("\n").map(parse);
  for (const partial of quote.length > 1 ? [false, true] : [false]) {
    const matches: Replacement[] = [];
    for (let offset = 0; offset <= text.length && matches.length <= most; offset = endOfLine(text, offset) + 1) {
      const found = matchAt(text, offset, quote, partial);
      if (found) {
        const start = offset + found.column;
        const length = found.pairs.reduce((sum, { actual }) => sum + actual.whole.length + 1, -1);
        matches.push({ start, end: start + length, text: refit(found.pairs, wanted, found.column > 0) });
      }
    }
    if (matches.length) return matches;
  }
  return [];
}

function matchAt(
  text: string,
  offset: number,
  quote: Line[],
  partial: boolean,
): { column: number; pairs: Pair[] } | undefined {
  const pairs: Pair[] = [];
  let [column, start] = [0, offset];
  for (const [index, quoted] of quote.entries()) {
    if (start > text.length) return undefined;
    const line = parse(text.slice(start, endOfLine(text, start)));
    start += line.whole.length + 1;
    const [isFirst, isLast] = [index === 0, index === quote.length - 1];
    let actual = line;
    if (isLast && !quoted.body) {
      // The quote ends with a line break, and perhaps the next line's indentation.
      actual = parse(quoted.whole && line.indent);
    } else if (line.body !== quoted.body) {
      if (isFirst && !quoted.indent && (partial || !quoted.body) && line.body.endsWith(quoted.body)) {
        column = quoted.body ? line.indent.length + line.body.length - quoted.body.length : line.whole.length;
        actual = parse(line.whole.slice(column));
      } else if (isLast && partial && line.body.startsWith(quoted.body)) actual = parse(line.indent + quoted.body);
      else return undefined;
    }
    pairs.push({ quoted, actual });
  }
  return { column, pairs };
}

/** Lines that the model left alone keep the file's bytes; the others take the file's indentation. */
function refit(pairs: Pair[], wanted: Line[], startsWithinLine: boolean): string {
  const guides = pairs.filter(({ quoted }, index) => quoted.body && !(index === 0 && startsWithinLine));
  const scale = indentScale(guides, wanted);
  const wholes = (lines: Line[]): string[] => lines.map(({ whole }) => whole);
  const result: string[] = [];
  let [cursor, removed] = [0, [] as Pair[]];
  for (const part of diffArrays(wholes(pairs.map(({ quoted }) => quoted)), wholes(wanted))) {
    if (part.added) {
      for (const [index, line] of part.value.map(parse).entries()) {
        const asGiven = !line.body || (startsWithinLine && !result.length);
        const nearby = [removed[index], pairs[cursor - 1], pairs[cursor]].filter(
          (pair) => pair && guides.includes(pair),
        );
        result.push(asGiven ? line.whole : reindent(line, [...nearby, ...guides] as Pair[], scale));
      }
      continue;
    }
    const covered = pairs.slice(cursor, (cursor += part.value.length));
    removed = part.removed ? covered : [];
    if (!part.removed) for (const { actual } of covered) result.push(actual.whole);
  }
  return result.join("\n");
}

/** The file's indentation character, and how many of it equal one of the model's. */
interface IndentScale {
  character: string;
  factor: number;
}

function indentScale(guides: Pair[], wanted: Line[]): IndentScale {
  const modelLines = [...guides.map(({ quoted }) => quoted), ...wanted.filter(({ body }) => body)];
  const modelCharacter = modelLines.find(({ indent }) => indent)?.indent[0] ?? " ";
  const character = guides.find(({ actual }) => actual.indent)?.actual.indent[0] ?? modelCharacter;
  const [a] = guides;
  const b = guides.find(({ quoted }) => quoted.indent.length !== a?.quoted.indent.length);
  const measured =
    a && b && (b.actual.indent.length - a.actual.indent.length) / (b.quoted.indent.length - a.quoted.indent.length);
  if (measured && measured > 0) return { character, factor: measured };
  if (character === modelCharacter) return { character, factor: 1 };
  const usesTwo = modelLines.some(({ indent }) => indent.length % 4 === 2);
  return { character, factor: character === " " ? 4 : usesTwo ? 1 / 2 : 1 / 4 };
}

/** Goes by the first of the guides whose quoted indentation is closest to the line's. */
function reindent(line: Line, guides: Pair[], { character, factor }: IndentScale): string {
  const deeper = ({ quoted }: Pair): number => line.indent.length - quoted.indent.length;
  const guide = guides.reduce<Pair | undefined>(
    (best, pair) => (best && Math.abs(deeper(best)) <= Math.abs(deeper(pair)) ? best : pair),
    undefined,
  );
  if (!guide) return line.whole;
  const width = Math.max(0, guide.actual.indent.length + Math.round(deeper(guide) * factor));
  return guide.actual.indent.slice(0, width).padEnd(width, character) + line.whole.slice(line.indent.length);
}
