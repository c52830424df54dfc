// Finds a hunk's lines in a file. All texts here are bytes, and every line ends with a line break.
import { plainBytes } from "../look-alike-match.ts";

export interface Span {
  start: number;
  end: number;
}

// Not `trim`, which takes the byte 0xA0 inside a UTF-8 character for a space.
function trimEnd(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end--;
  return line.slice(0, end);
}

const trim = (line: string): string => trimEnd(line).replace(/^[ \t]+/, "");

/** The ways to compare lines, strictest first. */
const FORMS = [(line: string) => line, trimEnd, trim, (line: string) => trim(plainBytes(line))];
const STRICT_FORMS = 2;
const MAX_PLACES = 100;

function* placesOf(text: string, from: number, tests: ((line: string) => boolean)[]): Generator<Span> {
  for (let start = from; start < text.length; start = text.indexOf("\n", start) + 1) {
    let end = start;
    const fits = tests.every(
      (test) => end < text.length && test(text.slice(end, (end = text.indexOf("\n", end) + 1) - 1)),
    );
    if (fits) yield { start, end };
  }
}

/** The places from `from` on that have these lines, by the strictest comparison that finds any. */
export function seek(text: string, lines: string[], from: number, atEnd = false): { places: Span[]; strict: boolean } {
  for (const [level, form] of FORMS.entries()) {
    const tests = lines.map(form).map((wanted) => (line: string) => form(line) === wanted);
    const places: Span[] = [];
    for (const place of placesOf(text, from, tests))
      if ((!atEnd || place.end === text.length) && places.push(place) > MAX_PLACES) break;
    if (places.length) return { places, strict: level < STRICT_FORMS };
  }
  return { places: [], strict: false };
}

/** A header may be only the start of its line, such as `def area` for `def area(self):`. */
export function seekHeader(text: string, header: string, from: number): Span | undefined {
  const wanted = trim(plainBytes(header));
  const isWhole = (line: string): boolean => trim(plainBytes(line)) === wanted;
  const isStart = (line: string): boolean => {
    const plain = trim(plainBytes(line));
    return plain.startsWith(wanted) && !/^\w\w/.test(plain.slice(wanted.length - 1));
  };
  const [whole] = placesOf(text, from, [isWhole]);
  const [start] = whole ? [whole] : placesOf(text, from, [isStart]);
  return start;
}
