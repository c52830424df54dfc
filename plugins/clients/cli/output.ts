import { isatty } from "node:tty";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  strike: [9, 29],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  blue: [34, 39],
  magenta: [35, 39],
  cyan: [36, 39],
};

export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

/** A standard stream. Node builds one on first use, so it is left alone until there is something to write. */
export class Output {
  readonly isTerminal: boolean;
  readonly isColoured: boolean;
  readonly paint: Paint;
  /** Lets whatever has drawn below the cursor clear it away. */
  beforeWrite: (() => void) | undefined;
  private opened: NodeJS.WriteStream | undefined;
  private held: string[] | undefined;

  constructor(
    private readonly name: "stdout" | "stderr",
    readonly env: Readonly<Record<string, string | undefined>>,
  ) {
    this.isTerminal = isatty(name === "stdout" ? 1 : 2);
    this.isColoured = this.isTerminal && !env.NO_COLOR && env.TERM !== "dumb";
    this.paint = (style, text) => (this.isColoured ? `\x1b[${CODES[style][0]}m${text}\x1b[${CODES[style][1]}m` : text);
  }

  get stream(): NodeJS.WriteStream {
    // A reader that has gone, as `head` does, must not end the work halfway.
    return (this.opened ??= process[this.name].on("error", () => {}));
  }

  write(text: string): void {
    if (!text || !this.stream.writable) return;
    if (this.held) return void this.held.push(text);
    this.beforeWrite?.();
    this.stream.write(text);
  }

  lines(lines: string[]): void {
    if (lines.length) this.write(`${lines.join("\n")}\n`);
  }

  /** Keeps what is written until the returned function is called. */
  hold(): () => void {
    const held: string[] = (this.held = []);
    return () => {
      this.held = undefined;
      this.write(held.join(""));
    };
  }

  async flush(): Promise<void> {
    if (this.opened?.writable && this.opened.writableLength) await new Promise((done) => this.stream.write("", done));
  }
}
