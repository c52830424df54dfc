// The library's index would load its editor and Markdown parser too, which a one-shot run does not need.
import { visibleWidth } from "@mariozechner/pi-tui/dist/utils.js";

const IDEOGRAPHS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const OPENING = "（「『【《〈";
/** A line may break around each ideograph, but not between it and its punctuation. */
const PIECE = new RegExp(
  String.raw` +|[${OPENING}]*[${IDEOGRAPHS}][\p{M}ー、。，．！？：；）」』】》〉]*|([${UNSPACED}]+)|[^ ][^ ${OPENING}${IDEOGRAPHS}${UNSPACED}]*`,
  "gu",
);
const STYLES = /\x1b\[[\d;]*m/g;
/** What the later rows of a line are indented past: a table's first column, or else an indent and a bullet. */
const COLUMN = /^\s*\S.{0,40}? {2,}(?=\S)/;
const BULLET = /^ *(?:(?:[-*+]|\d+[.)]) )?/;

/** A longer line is data, such as minified code, which is slow to measure and gains nothing. */
const LONGEST_PROSE = 20_000;

let words: Intl.Segmenter | undefined;

export { visibleWidth };

/** Splits a line where it may be broken. */
export function piecesOf(line: string): string[] {
  return [...line.matchAll(PIECE)].flatMap(([piece, unspaced]) => {
    if (!unspaced) return piece;
    words ??= new Intl.Segmenter(undefined, { granularity: "word" });
    return Array.from(words.segment(unspaced), ({ segment }) => segment);
  });
}

/** Wraps at words. A word that is wider than the screen, such as a link, stays whole so that it can be copied. */
export function wrapWords(text: string, width: number): string[] {
  return text
    .split("\n")
    .flatMap((line) => (line.length > LONGEST_PROSE || visibleWidth(line) <= width ? line : wrapLine(line, width)));
}

function wrapLine(line: string, width: number): string[] {
  const bare = line.replace(STYLES, "");
  const hang =
    [COLUMN, BULLET]
      .map((lead) => visibleWidth(lead.exec(bare)?.[0] ?? ""))
      .find((each) => each && each <= width / 2) ?? 0;
  const rows: string[] = [];
  let [row, used] = ["", 0];
  for (const piece of piecesOf(line)) {
    const size = visibleWidth(piece);
    if (size && piece.trim() && used > hang && used + size > width) {
      rows.push(row.trimEnd());
      [row, used] = [" ".repeat(hang), hang];
    }
    row += piece;
    // The terminal breaks a word that is too wide.
    used = size > width ? (used + size) % width || width : used + size;
  }
  return [...rows, row.trimEnd()];
}
