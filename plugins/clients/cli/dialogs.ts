import type { Choice, Dialogs, InputOptions } from "#kernel/contracts/commands";
import type { Output } from "./output.ts";
import { findEditor } from "./programs/find-program.ts";
import { plain } from "./text.ts";
import type { Prompts } from "./tui/prompts.ts";

const BAR_CELLS = 20;

export interface DialogParts {
  output: Output;
  /** Absent when there is no user to ask. */
  prompts?: () => Promise<Prompts>;
  answerYes?: boolean;
  /** Draws the line of progress, where something else owns the screen. */
  showProgress?: (line: string) => void;
}

export class TerminalDialogs implements Dialogs {
  readonly interactive: boolean;
  readonly edit?: Dialogs["edit"];
  private lastProgress = "";

  constructor(private readonly parts: DialogParts) {
    this.interactive = parts.prompts !== undefined;
    if (this.interactive && findEditor(parts.output.env))
      this.edit = async (text, fileName) => (await this.prompts())?.edit(text, fileName);
  }

  async confirm(question: string, detail?: string): Promise<boolean> {
    return (await this.decide(question, detail)) ?? false;
  }

  async decide(question: string, detail?: string): Promise<boolean | undefined> {
    if (detail) this.inform(detail);
    if (this.parts.answerYes) return true;
    const prompts = await this.prompts();
    if (!prompts) this.inform(`${question} SleepyCode cannot ask without a terminal. Add -y to answer yes.`);
    return prompts?.confirm(question);
  }

  async pick(question: string, choices: Choice[]): Promise<string | undefined> {
    return (await this.prompts())?.pick(question, choices);
  }

  async input(question: string, options?: InputOptions): Promise<string | undefined> {
    return (await this.prompts())?.input(question, options);
  }

  inform(text: string): void {
    this.clearProgress();
    this.parts.output.lines([plain(text)]);
  }

  progress(text: string, fraction?: number): void {
    const { output, showProgress } = this.parts;
    const words = plain(text).replace(/\s+/g, " ");
    const line = fraction === undefined ? words : `${bar(fraction)} ${words}`;
    if (showProgress) showProgress(line);
    // Wrapping is off while it is written, so that the next one can replace it.
    else if (output.isTerminal) output.write(`\r\x1b[K\x1b[?7l${line}\x1b[?7h`);
    else if (words !== this.lastProgress) output.lines([words]);
    this.lastProgress = words;
  }

  async openUrl(url: string): Promise<void> {
    this.inform(`Open ${url}`);
    if (this.interactive) (await import("./open-url.ts")).openInBrowser(url);
  }

  clearProgress(): void {
    const { output, showProgress } = this.parts;
    if (showProgress) showProgress("");
    else if (this.lastProgress && output.isTerminal) output.write("\r\x1b[K");
    this.lastProgress = "";
  }

  private async prompts(): Promise<Prompts | undefined> {
    this.clearProgress();
    return this.parts.prompts?.();
  }
}

function bar(fraction: number): string {
  const part = Math.min(Math.max(fraction, 0), 1) || 0;
  return `${"█".repeat(Math.round(part * BAR_CELLS)).padEnd(BAR_CELLS, "░")} ${Math.floor(part * 100)}%`;
}
