import type { Screen } from "../tui/screen.ts";
import type { Chat } from "./chat.ts";

const QUIT_WINDOW_MS = 2000;
const MODE_NOTE_MS = 4000;

/** The lines under the editor: the status, and notes that go away by themselves. */
export class Footer {
  /** A second Ctrl-C would exit now. */
  isQuitArmed = false;
  private modeNote: { text: string; timer: NodeJS.Timeout } | undefined;

  constructor(private readonly screen: Screen) {}

  armQuit(): void {
    this.isQuitArmed = true;
    this.after(QUIT_WINDOW_MS, () => (this.isQuitArmed = false));
  }

  describeMode(text: string): void {
    clearTimeout(this.modeNote?.timer);
    this.modeNote = { text, timer: this.after(MODE_NOTE_MS, () => (this.modeNote = undefined)) };
  }

  lines({ status, isPlanning, modes, state: { running, elsewhere } }: Chat, isShellCommand: boolean): string[] {
    const { paint } = this.screen.output;
    if (this.isQuitArmed)
      return [paint("yellow", `Press Ctrl-C again to exit.${elsewhere ? " The run goes on." : ""}`)];
    if (isShellCommand)
      return [paint("yellow", "Enter runs this in your shell. To send it as a message, start with a space.")];
    const plan = isPlanning ? "plan mode" : modes.isPlanPending && "plan mode next";
    const rest = paint("dim", running ? status : `${status} · /help`);
    return [
      plan ? `${paint("cyan", paint("bold", plan))} ${paint("dim", "·")} ${rest}` : rest,
      ...(running
        ? [paint("dim", `Enter steers · Tab queues · Esc stops${elsewhere ? " · Ctrl-D leaves it running" : ""}`)]
        : []),
      ...(this.modeNote ? this.screen.wrap(paint("cyan", this.modeNote.text)) : []),
    ];
  }

  private after(milliseconds: number, change: () => void): NodeJS.Timeout {
    return setTimeout(() => {
      change();
      this.screen.requestRender();
    }, milliseconds);
  }
}
