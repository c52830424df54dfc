import { CodeColours } from "./code-colours.ts";
import { fenceAfter } from "./fences.ts";
import type { Output } from "./output.ts";
import { piecesOf, visibleWidth } from "./wrap.ts";

const TAB_STOP = 8;
/** A word is measured again with each delta, so an endless one is broken. */
const LONGEST_WORD = 4000;
/** Each line of code is coloured together with those before it, which is too slow for a very long block. */
const COLOURED_LINES = 300;

/**
 * Writes a one-shot reply to a terminal with no delay. A word that turns out not to fit is erased and written again on
 * the next row. Code is not wrapped, and each line of it is written again in colour when it is complete.
 */
export class ReplyStream {
  readonly colours: CodeColours;
  private line = "";
  private column = 0;
  /** The last piece on the row, which the next delta may continue. */
  private word = "";
  private fence = "";
  private info = "";
  private code: string[] = [];

  constructor(private readonly output: Output) {
    this.colours = new CodeColours(output);
  }

  write(text: string): void {
    const parts = text.replaceAll("\r", "").split(/(\n)/);
    this.output.write(parts.map((part) => (part === "\n" ? this.endLine() : this.extend(part))).join(""));
  }

  /** The next text is a new reply. */
  end(): void {
    if (this.line) this.write("\n");
    [this.fence, this.code] = ["", []];
  }

  private get width(): number {
    return this.output.stream.columns || 80;
  }

  private extend(text: string): string {
    this.line += text;
    if (this.fence) return text;
    if (this.word.length > LONGEST_WORD) this.word = "";
    let written = this.word.length;
    const placed = piecesOf(this.word + text).map((piece) => {
      const shown = piece.slice(0, written);
      written -= shown.length;
      return this.place(piece, shown);
    });
    return placed.join("");
  }

  /** `shown` is the start of `piece` that is on the screen already. */
  private place(piece: string, shown: string): string {
    const { width } = this;
    if (piece.startsWith(" ")) {
      const column = this.column > width ? this.column % width : this.column;
      [this.word, this.column] = ["", Math.min(column + piece.length, width)];
      return " ".repeat(this.column - column);
    }
    const [start, size] = [this.column - visibleWidth(shown), visibleWidth(piece)];
    const fits = start <= 0 || start + size <= width;
    [this.word, this.column] = [piece, fits ? start + size : size];
    if (fits) return piece.slice(shown.length);
    return `${shown ? `\x1b[${start + 1}G\x1b[K` : ""}\n${piece}`;
  }

  private endLine(): string {
    const { line, fence } = this;
    [this.line, this.word, this.column] = ["", "", 0];
    this.fence = fenceAfter(fence, line);
    if (!fence) [this.info, this.code] = [line, []];
    if (!fence || !this.fence || !this.output.isColoured || this.code.push(line) > COLOURED_LINES) return "\n";
    const isOneRow = visibleWidth(line.replaceAll("\t", " ".repeat(TAB_STOP))) < this.width;
    return isOneRow ? `\r${this.colours.lines(this.code.join("\n"), this.info).at(-1)}\n` : "\n";
  }
}
