/* oxlint-disable no-control-regex -- these are a terminal's control characters */
import type { LastFrames } from "#kernel/contracts/shell";
import { Overwritten } from "./overwritten.ts";

/** How far back a program can redraw. Older text is passed on. */
const HELD_CHARS = 32 * 1024;
const MAX_LINE_CHARS = 8 * 1024;
const MAX_SEQUENCE_CHARS = 2048;
const CONTROL = /\r(?!\n)|\x08|\x1b(?:\[([0-?]*)[ -/]*([@-~])|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[78=>c])/g;
const MOVE = /^[\r\x08A-G]$/;
const UNFINISHED = /(?:\r|\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[()])?)$/;

const isLowSurrogate = (text: string, index: number): boolean => (text.charCodeAt(index) & 0xfc00) === 0xdc00;

/** Unlike on a terminal, new text replaces the whole rest of its line, so that no part of a longer frame remains. */
export class Frames implements LastFrames {
  /** Whole lines, with their line breaks. */
  private above = "";
  private line = "";
  private column = 0;
  private savedColumn?: number;
  /** The cursor was last moved by a carriage return. */
  private hasReturned = false;
  /** Undefined in a line that the cursor has come back to, since that is certainly a redraw. */
  private overwritten?: Overwritten = new Overwritten();
  /** The nearest is last. */
  private below: string[] = [];
  private belowChars = 0;
  /** The start of a sequence that the next text may finish. */
  private unfinished = "";

  constructor(private readonly onText: (text: string) => void) {}

  get held(): string {
    return this.above + [this.shownLine, ...this.below.toReversed()].join("\n");
  }

  private get shownLine(): string {
    return this.overwritten?.around(this.line) ?? this.line;
  }

  write(more: string): void {
    const all = this.unfinished + more;
    this.unfinished = UNFINISHED.exec(all.slice(-MAX_SEQUENCE_CHARS))?.[0] ?? "";
    const text = all.slice(0, all.length - this.unfinished.length);
    let done = 0;
    // The search is much faster than the pattern, and most output has nothing to find.
    const hasControls = ["\r", "\b", "\x1b"].some((character) => text.includes(character));
    for (const { 0: control, 1: count, 2: command = control, index } of hasControls ? text.matchAll(CONTROL) : []) {
      this.print(text.slice(done, index));
      this.obey(command, Math.min(Number(count) || 0, HELD_CHARS));
      done = index + control.length;
    }
    this.print(text.slice(done));
    if (this.belowChars > HELD_CHARS) this.flush();
    if (this.above.length <= 2 * HELD_CHARS) return;
    const cut = this.above.length - HELD_CHARS;
    const settled = this.above.slice(0, cut + Number(isLowSurrogate(this.above, cut)));
    this.above = this.above.slice(settled.length);
    this.onText(settled);
  }

  flush(): void {
    if (this.unfinished === "\r" && !this.hasReturned) this.overwritten?.countReturn();
    const { held } = this;
    [this.above, this.line, this.column, this.below, this.belowChars] = ["", "", 0, [], 0];
    this.enterLine({ isNew: true });
    if (held) this.onText(held);
  }

  private obey(command: string, count: number): void {
    const steps = count || 1;
    if (command === "\r" && !this.hasReturned) this.overwritten?.countReturn();
    if (MOVE.test(command)) this.hasReturned = command === "\r";
    if (command === "\x1b7" || command === "s") this.savedColumn = this.column;
    if (command === "\x1b8" || command === "u") this.column = this.savedColumn ?? this.column;
    if (command === "A" || command === "F") for (let left = steps; left && this.above; left--) this.up();
    if (command === "B" || command === "E") for (let left = steps; left && this.below.length; left--) this.down();
    if (command === "\r" || command === "E" || command === "F") this.column = 0;
    if (command === "\b" || command === "D") this.moveTo(this.column - steps);
    if (command === "C") this.moveTo(this.column + steps);
    if (command === "G") this.moveTo(steps - 1);
    if (command === "K") this.line = count ? "" : this.line.slice(0, this.column);
    // A program that clears the whole screen has not redrawn anything, so that text is kept.
    if (command === "J" && !count) [this.line, this.below, this.belowChars] = [this.line.slice(0, this.column), [], 0];
    // A program that erases a line means to redraw it.
    if ((command === "K" || command === "J") && !this.line) this.overwritten &&= new Overwritten();
    this.moveTo(this.column);
  }

  private moveTo(column: number): void {
    this.column = Math.max(0, Math.min(column, this.line.length));
    if (this.column && isLowSurrogate(this.line, this.column)) this.column--;
  }

  private print(text: string): void {
    let start = 0;
    for (let end; (end = text.indexOf("\n", start)) >= 0;) {
      const ending = end > start && text[end - 1] === "\r" ? "\r\n" : "\n";
      this.overwrite(text.slice(start, end + 1 - ending.length));
      const isLastLine = !this.below.length;
      this.down(ending);
      this.column = 0;
      start = isLastLine ? text.lastIndexOf("\n") + 1 : end + 1;
      this.above += text.slice(end + 1, start);
    }
    this.overwrite(text.slice(start));
  }

  private overwrite(text: string): void {
    if (!text) return;
    if (this.hasReturned) this.overwritten?.add(this.line);
    this.hasReturned = false;
    this.line = this.line.slice(0, this.column) + text;
    if (this.line.length > MAX_LINE_CHARS) {
      [this.above, this.line] = [this.above + this.shownLine, ""];
      this.enterLine({ isNew: true });
    }
    this.column = this.line.length;
  }

  private enterLine({ isNew }: { isNew: boolean }): void {
    [this.overwritten, this.hasReturned, this.savedColumn] = [isNew ? new Overwritten() : undefined, false, undefined];
  }

  private up(): void {
    this.below.push(this.line);
    this.belowChars += this.line.length + 1;
    const rest = this.above.endsWith("\n") ? this.above.slice(0, this.above.endsWith("\r\n") ? -2 : -1) : this.above;
    const start = rest.lastIndexOf("\n") + 1;
    [this.above, this.line] = [rest.slice(0, start), rest.slice(start)];
    this.enterLine({ isNew: false });
  }

  private down(ending = "\n"): void {
    this.above += this.shownLine + ending;
    this.enterLine({ isNew: !this.below.length });
    this.line = this.below.pop() ?? "";
    this.belowChars = Math.max(0, this.belowChars - this.line.length - 1);
  }
}
