import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";
import type { Output } from "./output.ts";

type RunEvent = ThreadEvent | LiveEvent;

/** Colours the code in replies. The highlighter is large, so it is loaded when the first code block starts. */
export class CodeColours {
  private highlighter: typeof import("./highlight.ts") | undefined;
  private isRequested = false;
  private waiting: (() => void)[] | undefined;
  private recent = "";

  constructor(private readonly output: Output) {}

  /** `info` is what follows the opening fence. */
  lines(code: string, info = ""): string[] {
    const [language = ""] = /[\w+#-]+/.exec(info) ?? [];
    return this.highlighter?.highlight(code, language, this.output.paint) ?? code.split("\n");
  }

  /** Calls `draw` at once, or in order after the highlighter has loaded, because printed text cannot be coloured later. */
  whenReady(event: RunEvent, draw: () => void): void {
    if (!this.isRequested && this.output.isColoured && this.startsCode(event)) void this.load();
    if (this.waiting) this.waiting.push(draw);
    else draw();
  }

  private startsCode(event: RunEvent): boolean {
    if (event.type !== "text-delta" && event.type !== "assistant") return false;
    // A fence may be split over deltas.
    this.recent = this.recent.slice(-2) + event.text;
    return /```|~~~/.test(this.recent);
  }

  private async load(): Promise<void> {
    this.isRequested = true;
    const waiting: (() => void)[] = (this.waiting = []);
    // An update may have replaced the program's files. The reply is then shown without colours.
    this.highlighter = await import("./highlight.ts").catch(() => undefined);
    this.waiting = undefined;
    for (const draw of waiting) draw();
  }
}
