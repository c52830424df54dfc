import { CancellationTokenSource, type Disposable, env, ProgressLocation, Uri, window } from "vscode";
import type { Choice, Dialogs, InputOptions } from "#kernel/contracts/commands";

/** VS Code turns `[text](command:…)` in a notification into a link that runs the command. */
export function plainNotice(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export async function pickValue(question: string, choices: Choice[] | Promise<Choice[]>): Promise<string | undefined> {
  const options = { placeHolder: question, matchOnDescription: true, ignoreFocusOut: true };
  return (await window.showQuickPick(choices, options))?.value;
}

/** One command's dialogs, as native pickers and notifications. */
class NativeDialogs implements Dialogs {
  readonly interactive = true;
  readonly cancel = new AbortController();
  private meter: { report(text: string, fraction?: number): void; close(): void } | undefined;
  /** Holds the keyboard until a question is ready. It closes if the user clicks elsewhere. */
  private placeholder: Disposable | undefined;
  private waiting: { isLeft: boolean } | undefined;

  async confirm(question: string, detail?: string): Promise<boolean> {
    return (await this.modal(question, detail, "Yes")) === "Yes";
  }

  async decide(
    question: string,
    detail: string,
    { yes, no }: { yes: string; no: string },
  ): Promise<boolean | undefined> {
    const answer = await this.modal(question, detail, yes, no);
    return answer === undefined ? undefined : answer === yes;
  }

  async pick(question: string, choices: Choice[]): Promise<string | undefined> {
    return (await this.hasAttention(question)) ? pickValue(question, choices) : undefined;
  }

  async input(question: string, options: InputOptions = {}): Promise<string | undefined> {
    if (!(await this.hasAttention(question))) return undefined;
    const { secret: password, initial: value, signal } = options;
    const withdrawal = new CancellationTokenSource();
    signal?.addEventListener("abort", () => withdrawal.cancel());
    const box = { prompt: plainNotice(question), password, value, ignoreFocusOut: true };
    return window.showInputBox(box, withdrawal.token);
  }

  inform(text: string): void {
    void window.showInformationMessage(plainNotice(text));
  }

  prepareQuestion(text: string): void {
    const box = Object.assign(window.createQuickPick(), { placeholder: text, busy: true, enabled: false });
    const waiting = { isLeft: false };
    [this.placeholder, this.waiting] = [box, waiting];
    box.onDidHide(() => (waiting.isLeft = true));
    box.show();
  }

  progress(text: string, fraction?: number): void {
    if (!this.meter) this.openMeter();
    this.meter?.report(text, fraction);
  }

  async openUrl(url: string): Promise<void> {
    await env.openExternal(Uri.parse(url, true));
  }

  dispose(): void {
    this.meter?.close();
    this.placeholder?.dispose();
  }

  private async modal(question: string, detail: string | undefined, ...buttons: string[]): Promise<string | undefined> {
    this.meter?.close();
    this.meter = undefined;
    if (!(await this.hasAttention(question.replace(/\?$/, "")))) return undefined;
    this.placeholder?.dispose();
    return window.showWarningMessage(question, { modal: true, detail }, ...buttons);
  }

  /** A box that opened while the user types elsewhere would take their keys, and their Enter would answer it. */
  private async hasAttention(question: string): Promise<boolean> {
    const isLeft = this.waiting?.isLeft;
    this.waiting = undefined;
    if (!isLeft) return true;
    return (
      (await window.showInformationMessage(plainNotice(`${question}: SleepyCode is waiting for you.`), "Continue")) !==
      undefined
    );
  }

  private openMeter(): void {
    let reported = 0;
    void window.withProgress({ location: ProgressLocation.Notification, cancellable: true }, (progress, token) => {
      token.onCancellationRequested(() => this.cancel.abort());
      return new Promise<void>((close) => {
        const report = (text: string, fraction = reported): void => {
          progress.report({ message: plainNotice(text), increment: (fraction - reported) * 100 || undefined });
          reported = fraction;
        };
        this.meter = { report, close };
      });
    });
  }
}

export async function withDialogs<Result>(
  work: (dialogs: Dialogs, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const dialogs = new NativeDialogs();
  try {
    return await work(dialogs, dialogs.cancel.signal);
  } finally {
    dialogs.dispose();
  }
}
