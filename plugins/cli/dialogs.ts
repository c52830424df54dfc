import type { Choice, Dialogs } from "#kernel/contracts/commands";
import type { Invocation } from "./invocation.ts";
import { plain } from "./text.ts";

/** The dialogs of a subcommand. They use standard error, so that standard output holds only the result. */
export class TerminalDialogs implements Dialogs {
  readonly interactive = false;

  constructor(
    private readonly call: Invocation,
    private readonly answerYes: boolean,
  ) {}

  async confirm(question: string, detail?: string): Promise<boolean> {
    if (detail) this.inform(detail);
    if (!this.answerYes) this.inform(`${question} Nobody is here to answer: add -y to say yes.`);
    return this.answerYes;
  }

  async pick(_question: string, _choices: Choice[]): Promise<undefined> {}

  async input(): Promise<undefined> {}

  inform(text: string): void {
    this.call.err.lines([plain(text)]);
  }

  progress(text: string): void {
    this.inform(text);
  }

  async openUrl(url: string): Promise<void> {
    this.inform(`Open ${url}`);
  }

  close(): void {}
}
