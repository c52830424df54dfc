// What the model is shown when its edit does not apply, so that the next try can.
import { SleepyError } from "#kernel/api";
import { type ByteText, fromBytes, type Replacement } from "./byte-text.ts";
import { eachLine, linesFrom } from "./lines.ts";

const MAX_SHOWN_LINES = 30;
const MAX_SHOWN_PLACES = 5;
const MAX_LINE_CHARS = 300;

function excerpt(text: string, first: number, last: number): string {
  const start = Math.max(1, first);
  const rows: string[] = [];
  for (const line of linesFrom(text, start)) {
    const number = start + rows.length;
    if (number > last || rows.length === MAX_SHOWN_LINES) break;
    rows.push(`${number}\t${fromBytes(line.slice(0, MAX_LINE_CHARS))}${line.length > MAX_LINE_CHARS ? " [cut]" : ""}`);
  }
  return rows.join("\n");
}

function pairsIn(line: string): number[] {
  const text = line.slice(0, MAX_LINE_CHARS).trim();
  const pairs: number[] = [];
  for (let index = 1; index < text.length; index++)
    pairs.push((text.charCodeAt(index - 1) << 8) | text.charCodeAt(index));
  return pairs;
}

/** The first line of the range that shares most character pairs with the quote, in one pass over the file. */
function nearestLine(text: string, quote: string[]): number {
  const quotePairs = quote.flatMap(pairsIn);
  const unmatched = new Int32Array(1 << 16);
  for (const pair of quotePairs) unmatched[pair] = (unmatched[pair] ?? 0) + 1;
  let [shared, size] = [0, 0];
  const slide = (line: string, step: 1 | -1): void => {
    for (const pair of pairsIn(line)) {
      const left = unmatched[pair] ?? 0;
      if (Math.max(left, left - step) > 0) shared += step;
      unmatched[pair] = left - step;
      size += step;
    }
  };
  let best = { score: 0, line: 1 };
  const window: string[] = [];
  let index = 0;
  for (const line of eachLine(text)) {
    slide(line, 1);
    slide(window[index % quote.length] ?? "", -1);
    window[index % quote.length] = line;
    const score = shared / (size + quotePairs.length);
    if (score > best.score) best = { score, line: Math.max(1, index - quote.length + 2) };
    index++;
  }
  return best.line;
}

function advice(file: ByteText, old: string, replacement: string): string {
  if (/^ *\d+\t/.test(old)) return "Leave the line numbers out of old_string.";
  if (fromBytes(old).includes("\ufffd"))
    return "\ufffd represents a byte that is not UTF-8; leave it out of old_string.";
  if (replacement.trim().length > 10 && file.text.includes(replacement))
    return "new_string is already in the file, so the edit may already be applied.";
  return "Copy old_string from the file exactly.";
}

/** `from` is the start of the first line to consider. */
export function nearestText(file: ByteText, quote: string[], from = 0): string {
  const line = file.lineAt(from) - 1 + nearestLine(file.text.slice(from), quote);
  return file.text
    ? `The nearest text:\n${excerpt(file.text, line - 2, line + quote.length + 1)}`
    : "The file is empty.";
}

export function placesText(file: ByteText, matches: { start: number }[]): string {
  const starts = new Set(matches.slice(0, MAX_SHOWN_PLACES).map(({ start }) => file.lineAt(start)));
  return [...starts].map((line) => excerpt(file.text, line - 1, line + 1)).join("\n--\n");
}

export function absent(file: ByteText, old: string, replacement: string, name: string): SleepyError {
  return new SleepyError({
    code: "edit.not-found",
    problem: `${name} is unchanged: old_string was not found.`,
    next: `${advice(file, old, replacement)} ${nearestText(file, [...eachLine(old)])}`,
  });
}

export function ambiguous(
  file: ByteText,
  matches: Replacement[],
  { loose, most }: { loose: boolean; most: number },
  name: string,
): SleepyError {
  const amount = matches.length > most ? `more than ${most}` : matches.length;
  return new SleepyError({
    code: "edit.ambiguous",
    problem: `${name} is unchanged: old_string matches ${amount} places${loose ? ", none with exactly the same whitespace and characters" : ""}.`,
    next: `Add nearby lines until it matches one${loose ? "" : ", or set replace_all"}. The first matches:\n${placesText(file, matches)}`,
  });
}
