import MarkdownIt from "markdown-it";

const fenceParser = new MarkdownIt("zero").enable("fence");

/** A piece with a `language`, even an empty one, is code. */
export interface Piece {
  text: string;
  language?: string;
}

/** Splits what the user typed at its code fences. No other Markdown is read. */
export function splitAtFences(typed: string): Piece[] {
  const lines = typed.split(/\r\n?|\n/);
  const pieces: Piece[] = [];
  let next = 0;
  const takeText = (end: number): void => {
    if (end > next) pieces.push({ text: lines.slice(next, end).join("\n") });
  };
  for (const { type, map, content, info } of /```|~~~/.test(typed) ? fenceParser.parse(typed, {}) : []) {
    if (type !== "fence" || !map || !content) continue;
    takeText(map[0]);
    pieces.push({ text: content.replace(/\n$/, ""), language: info.trim() });
    next = map[1];
  }
  takeText(lines.length);
  return pieces;
}
