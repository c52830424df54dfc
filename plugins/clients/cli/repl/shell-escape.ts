import { SleepyError, spelledOut } from "#kernel/api";
import type { Attachment, UserInput } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { USER_COMMANDS } from "#kernel/contracts/user-commands";
import { plain } from "../text.ts";
import type { Screen } from "../tui/screen.ts";

/** Output with no line break is printed once it is this long. */
const LONGEST_PENDING = 4096;

const lastFrame = (line: string): string => plain(line.split("\r").findLast(Boolean) ?? "");

/** Draws `!command`, and keeps its output until the next message. */
export class ShellEscape {
  /** What the next message takes along. */
  readonly attachments: Attachment[] = [];
  /** Settles when the last command has ended, which is a little after it is told to stop. */
  ended: Promise<unknown> = Promise.resolve();
  /** The unfinished last line of the command that is running. */
  private pending: string | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly workspace: Workspace,
  ) {}

  run(command: string, signal: AbortSignal): Promise<void> {
    const running = this.execute(command, signal);
    this.ended = running.catch(() => {});
    return running;
  }

  /** Keeps the output that went with a message that was not sent. An image has a marker in the text instead. */
  takeBack({ attachments = [] }: UserInput): void {
    this.attachments.push(...attachments.filter(({ ref }) => !ref));
  }

  liveLines(): string[] {
    const { paint } = this.screen.output;
    if (this.pending !== undefined)
      return [lastFrame(this.pending), paint("dim", "Running your command · Esc stops")].filter(Boolean);
    const labels = this.attachments.map(({ label }) => spelledOut(label));
    return labels.length ? [paint("dim", `Your next message includes the output of: ${labels.join(", ")}`)] : [];
  }

  private async execute(command: string, signal: AbortSignal): Promise<void> {
    const { output } = this.screen;
    if (!command)
      throw new SleepyError({ code: "usage.arguments", problem: "Type a command after the !, as in: !git status" });
    const commands = await this.workspace.get(USER_COMMANDS);
    output.lines(["", `${output.paint("yellow", "!")} ${output.paint("bold", spelledOut(command))}`]);
    this.pending = "";
    try {
      const { attachment, failure } = await commands.run(command, { signal, onOutput: (text) => this.show(text) });
      if (this.pending) this.show("\n");
      if (failure) output.lines([output.paint("red", `${failure}.`)]);
      this.attachments.push(attachment);
    } finally {
      this.pending = undefined;
      this.screen.requestRender();
    }
  }

  private show(text: string): void {
    const lines = `${this.pending}${text}`.split("\n");
    const last = lines.pop() ?? "";
    const frame = last.slice(Math.max(last.trimEnd().lastIndexOf("\r"), 0));
    this.pending = frame.length > LONGEST_PENDING ? "" : frame;
    this.screen.output.lines([...lines, ...(frame.length > LONGEST_PENDING ? [frame] : [])].map(lastFrame));
    this.screen.requestRender();
  }
}
