import { matchesKey, StdinBuffer, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import type { Undo } from "#kernel/contracts/tokens";
import type { Output } from "../output.ts";
import { wrapWords } from "../wrap.ts";

export interface View {
  /** It has input in progress, and keeps the keys when a question comes up over it. */
  readonly isDrafting?: boolean;
  render(width: number): string[];
  handleInput(key: string): void;
}

export const PASTE_START = "\x1b[200~";
export const PASTE_END = "\x1b[201~";
const ENTER_MODES = "\x1b[?2004h\x1b[?25l";
const LEAVE_MODES = "\x1b[?2004l\x1b[?25h";
const ERASE_BELOW = "\r\x1b[J";
const FRAME_MS = 16;

/**
 * A few live lines under ordinary output, which is written once and never redrawn, so the scrollback stays the
 * terminal's. The cursor rests at the top of the live lines: erasing from there is right however a resize rewraps them.
 */
export class Screen {
  private readonly views: View[] = [];
  private frame: NodeJS.Timeout | undefined;
  private release: Undo | undefined;
  private isLent = false;
  private lending: Promise<unknown> = Promise.resolve();

  /** `onInterrupt` hears Ctrl-C, which a raw terminal sends as a key. */
  constructor(
    readonly output: Output,
    private readonly onInterrupt: () => void,
  ) {}

  get columns(): number {
    return Math.max(this.output.stream.columns || 80, 10);
  }

  get rows(): number {
    return this.output.stream.rows || 24;
  }

  /** The newest view has the screen and the keys. With none, the terminal is as it was found. */
  show(view: View): Undo {
    this.views.push(view);
    if (!this.isLent) this.release ??= this.takeTerminal();
    this.requestRender();
    return () => {
      if (this.views.includes(view)) this.views.splice(this.views.indexOf(view), 1);
      if (this.views.length) return this.requestRender();
      this.release?.();
      this.release = undefined;
    };
  }

  /** Gives the terminal to another program. Output and questions that come meanwhile are shown when it is back. */
  lend<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.lending.then(async () => {
      this.release?.();
      [this.release, this.isLent] = [undefined, true];
      const writeHeld = this.output.hold();
      try {
        return await work();
      } finally {
        this.isLent = false;
        writeHeld();
        if (this.views.length) this.release = this.takeTerminal();
        this.requestRender();
      }
    });
    this.lending = result.catch(() => {});
    return result;
  }

  /** The view that `view` covers. */
  beneath(view: View): View | undefined {
    return this.views[this.views.indexOf(view) - 1];
  }

  wrap(text: string): string[] {
    // A live line is cut at the edge of the screen, so here a long word has to be broken too.
    return wrapWords(text, this.columns).flatMap((line) => wrapTextWithAnsi(line, this.columns));
  }

  /** Adds prose to the scrollback, wrapped at words. */
  print(lines: string[]): void {
    this.output.lines(lines.flatMap((line) => wrapWords(line, this.columns)));
  }

  requestRender(): void {
    if (!this.frame) this.frame = setTimeout(() => this.draw(), FRAME_MS);
  }

  private draw(): void {
    this.frame = undefined;
    const view = this.views.at(-1);
    if (!view || this.isLent) return;
    const { columns, rows } = this;
    const lines = view
      .render(columns)
      .flatMap((line) => line.split("\n"))
      .slice(-Math.max(rows - 1, 1))
      .map((line) => truncateToWidth(line.replaceAll("\t", "   "), columns, "…"));
    const back = lines.length > 1 ? `\x1b[${lines.length - 1}A` : "";
    // Mode 2026 has the terminal show the frame at once, without flicker.
    this.output.stream.write(`\x1b[?2026h${ERASE_BELOW}${lines.join("\r\n")}${back}\r\x1b[?2026l`);
  }

  private press(key: string): void {
    if (matchesKey(key, "ctrl+c")) this.onInterrupt();
    else if (matchesKey(key, "ctrl+z") && process.platform !== "win32") this.suspend();
    else this.views.at(-1)?.handleInput(key);
    this.requestRender();
  }

  /** Stops the whole job, as the terminal would if it were not raw. The call returns at `fg`. */
  private suspend(): void {
    this.release?.();
    process.kill(0, "SIGTSTP");
    this.release = this.takeTerminal();
  }

  private takeTerminal(): Undo {
    const { stdin } = process;
    const { stream } = this.output;
    const keys = new StdinBuffer()
      .on("data", (key) => this.press(key))
      .on("paste", (text) => this.press(PASTE_START + text + PASTE_END));
    const read = (data: string): void => keys.process(data);
    const redraw = (): void => this.requestRender();
    const hangUp = (): void => void process.emit("SIGHUP");
    const restore = (): void => {
      stream.write(ERASE_BELOW + LEAVE_MODES);
      stdin.setRawMode(false);
    };
    stdin.on("error", hangUp).on("end", hangUp).setRawMode(true).setEncoding("utf8").on("data", read).resume();
    stream.on("resize", redraw).write(ENTER_MODES);
    process.on("exit", restore);
    this.output.beforeWrite = () => {
      stream.write(ERASE_BELOW);
      redraw();
    };
    return () => {
      this.output.beforeWrite = undefined;
      process.off("exit", restore);
      stream.off("resize", redraw);
      keys.destroy();
      restore();
      stdin.off("data", read).off("end", hangUp).off("error", hangUp).pause();
    };
  }
}
