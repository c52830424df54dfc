import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";
import { isMove } from "#kernel/contracts/last-run";
import type { ShowActions } from "../actions.ts";
import { Activity, MOVED_NOTICE, OUTPUT_LINES } from "../activity.ts";
import { CodeColours } from "../code-colours.ts";
import type { Paint } from "../output.ts";
import { clip, plain } from "../text.ts";
import type { Screen } from "../tui/screen.ts";
import { wrapWords } from "../wrap.ts";
import { markdownRenderer, settledLength } from "./markdown.ts";
import { printError } from "./print-error.ts";

const REPLAYED_EVENTS = 60;
const PROMPT_LINES = 20;
const TAIL_CHARACTERS = 2000;
const TAIL_LINES = 5;
const LIVE_OUTPUT_CHARACTERS = 100_000;

/** A thread on the screen. What is finished goes to the scrollback, and the rest is `liveLines`. */
export class Transcript {
  /** The output so far of each command that is running, by call. */
  readonly runningCommands = new Map<string, string>();
  private readonly paint: Paint;
  private readonly colours: CodeColours;
  private readonly activity: Activity;
  private readonly markdown: ReturnType<typeof markdownRenderer>;
  private unsettled = "";
  private streamed = false;
  /** Only the next event shows whether the model is asked again, or the run has failed or moved. */
  private wasInterrupted = false;
  /** The end of the model's reasoning, or of a tool's output. */
  private tail = "";

  constructor(
    private readonly screen: Screen,
    private readonly showActions: ShowActions,
  ) {
    this.paint = screen.output.paint;
    this.activity = new Activity(this.paint, true, showActions);
    this.colours = new CodeColours(screen.output);
    this.markdown = markdownRenderer(this.paint, this.colours);
  }

  /** What is being done, for the line with the spinner. */
  get doing(): string {
    return this.activity.running.join(", ").replace(/\s+/g, " ") || (this.streamed ? "Writing" : "Thinking");
  }

  replay(events: readonly ThreadEvent[]): void {
    if (events.length > REPLAYED_EVENTS)
      this.write([this.paint("dim", "… /threads show prints the earlier messages.")]);
    for (const event of events.slice(-REPLAYED_EVENTS)) this.add(event);
  }

  add(event: ThreadEvent | LiveEvent): void {
    this.colours.whenReady(event, () => {
      this.draw(event);
      this.followCommands(event);
    });
  }

  liveLines(width: number): string[] {
    const tail = plain(this.tail.replace(/\r(?!\n)/g, "\n"))
      .split(/\r?\n/)
      .filter(Boolean)
      .slice(-TAIL_LINES);
    return [...this.markdown(this.unsettled, width), ...tail.map((line) => this.paint("dim", `  ${line}`))];
  }

  private draw(event: ThreadEvent | LiveEvent): void {
    const { paint, screen } = this;
    screen.requestRender();
    if (this.wasInterrupted && event.type !== "spent") {
      if (event.type !== "run-end") this.write([paint("dim", "The reply was interrupted. Trying again.")]);
      this.wasInterrupted = false;
    }
    switch (event.type) {
      case "text-delta":
        return this.stream(event.text);
      case "reasoning-delta":
      case "tool-output":
        this.tail = (this.tail + event.text).slice(-TAIL_CHARACTERS);
        return;
      case "phase":
        return;
      case "restart":
        this.wasInterrupted = this.streamed;
        return this.reset();
      case "assistant":
        this.writeBlocks(this.streamed ? this.unsettled : event.text);
        return this.reset();
      case "user":
        return this.write([
          "",
          ...clip(plain(event.text).split("\n"), PROMPT_LINES).flatMap((line) =>
            wrapWords(line, screen.columns - 2).map(
              (row, index) => `${index ? " " : paint("cyan", "›")} ${paint("bold", row)}`,
            ),
          ),
          "",
        ]);
      case "notice": {
        // The lines after the first are commands, which must stay whole to be copied.
        const lines = this.activity.linesFor(event);
        screen.print(lines.slice(0, 1));
        return this.write(lines.slice(1));
      }
      case "tool-blocked":
      case "tool-result":
        this.tail = "";
        break;
      case "run-end":
        this.writeBlocks(this.unsettled);
        this.reset();
        if (isMove(event)) this.write([paint("dim", MOVED_NOTICE)]);
        else if (event.error && event.error.code !== "paused.approval")
          printError(screen, event.error, this.showActions);
        if (event.status === "cancelled") this.write([paint("yellow", "Stopped.")]);
    }
    this.write(this.activity.linesFor(event));
  }

  private followCommands(event: ThreadEvent | LiveEvent): void {
    const { runningCommands: running } = this;
    if (event.type === "run-end") running.clear();
    else if (event.type === "tool-start" && event.effects.some(({ kind }) => kind === "command"))
      running.set(event.callId, "");
    else if (event.type === "tool-output" && running.has(event.callId))
      running.set(event.callId, `${running.get(event.callId)}${event.text}`.slice(-LIVE_OUTPUT_CHARACTERS));
    else if (event.type === "tool-result" && running.delete(event.callId)) {
      const hidden = event.text.split("\n").filter((line) => line.trim()).length - OUTPUT_LINES;
      if (hidden > 0)
        this.write([this.paint("dim", `  … ${hidden} earlier ${hidden === 1 ? "line" : "lines"} (Ctrl-O shows all)`)]);
    }
  }

  private stream(text: string): void {
    [this.streamed, this.tail] = [true, ""];
    this.unsettled += text;
    const settled = settledLength(this.unsettled);
    this.writeBlocks(this.unsettled.slice(0, settled));
    this.unsettled = this.unsettled.slice(settled);
  }

  private writeBlocks(text: string): void {
    if (text.trim()) this.write([...this.markdown(text, this.screen.columns), ""]);
  }

  private reset(): void {
    [this.unsettled, this.streamed, this.tail] = ["", false, ""];
  }

  private write(lines: string[]): void {
    this.screen.output.lines(lines);
  }
}
