import { spelledOut } from "#kernel/api";
import { type EventOf, type LiveEvent, MOVED_TO_BACKGROUND, type ThreadEvent } from "#kernel/contracts/events";
import type { ApprovalRequest } from "#kernel/contracts/tools";
import { Activity, MOVED_NOTICE } from "./activity.ts";
import type { Invocation } from "./invocation.ts";
import type { ReplyStream } from "./reply-stream.ts";
import { plain } from "./text.ts";
import { runSummary } from "./usage-text.ts";

/** Draws a one-shot run. A terminal gets the model's words as they come; a pipe gets the final answer alone. */
export class RunPrinter {
  private readonly activity: Activity;
  private answer = "";
  private summary = "";
  private hasBegun = false;
  private cutShort = false;
  private streamed = "";
  private shown = 0;
  private readonly held: string[] = [];

  constructor(
    private readonly streams: Pick<Invocation, "out" | "err" | "actions">,
    waiting?: ApprovalRequest,
    /** Wraps and colours the model's words, on a terminal that can move its cursor. */
    private readonly replies?: ReplyStream,
  ) {
    this.activity = new Activity(streams.err.paint, streams.err.isTerminal, streams.actions.show, waiting);
  }

  print(event: ThreadEvent | LiveEvent): void {
    if (this.replies) this.replies.colours.whenReady(event, () => this.draw(event));
    else this.draw(event);
  }

  private draw(event: ThreadEvent | LiveEvent): void {
    const { out, err } = this.streams;
    if (event.type === "tool-result") {
      // A write may block, so it waits until the result is on its way to the model.
      this.held.push(...this.activity.linesFor(event));
      return void setImmediate(() => err.lines(this.held.splice(0)));
    }
    err.lines(this.held.splice(0));
    switch (event.type) {
      case "text-delta":
        if (out.isTerminal) this.stream(this.streamed + event.text);
        return;
      case "restart":
        if (this.endStream()) err.lines([err.paint("dim", "The reply above was interrupted. Trying again.")]);
        return;
      case "reasoning-delta":
      case "tool-output":
      case "phase":
        return;
      case "user":
        // The first is the prompt. Any other comes from another client.
        if (event.steer || this.hasBegun)
          err.lines([err.paint("dim", `› ${plain(event.text).replace(/\s+/g, " ").slice(0, 200)}`)]);
        return;
      case "run-start":
        this.hasBegun = true;
        return;
      case "assistant":
        return this.reply(event);
      case "spent":
        if (err.isTerminal) this.summary = err.paint("dim", runSummary(event));
        return;
      case "run-end":
        this.endStream();
        if (event.status === "done" && this.answer)
          out.write(this.answer.endsWith("\n") ? this.answer : `${this.answer}\n`);
        else if (this.answer) err.lines([this.answer]);
        if (this.summary) err.lines([this.summary]);
        [this.answer, this.summary] = ["", ""];
        if (event.error?.code === MOVED_TO_BACKGROUND) err.lines([err.paint("dim", MOVED_NOTICE)]);
        return;
      case "tool-start":
        // A command may take minutes, and silence would look like a hang.
        if (
          err.isTerminal &&
          !this.activity.hasStarted(event.callId) &&
          event.effects.some(({ kind }) => kind === "command")
        )
          err.lines([err.paint("dim", `… ${spelledOut(event.title)}`)]);
    }
    err.lines(this.activity.linesFor(event));
  }

  private reply({ text, calls, finish }: EventOf<"assistant">): void {
    const { out, err } = this.streams;
    if (out.isTerminal) {
      if (!this.streamed) this.stream(text);
      this.endStream();
      return;
    }
    const [earlier, words] = this.cutShort ? ["", this.answer + plain(text)] : [this.answer, plain(text)];
    err.lines([earlier, calls.length ? words.trim() : ""].filter(Boolean));
    this.answer = calls.length ? "" : words;
    this.cutShort = finish === "length";
  }

  private stream(text: string): void {
    this.streamed = text;
    // An escape sequence may be split over deltas, so one that has only begun waits for its end.
    const fresh = text.slice(this.shown).replace(/\x1b(?:\[[0-?]*|\][^\x07\x1b\n]*)?$/, "");
    this.shown += fresh.length;
    (this.replies ?? this.streams.out).write(plain(fresh));
  }

  private endStream(): boolean {
    const { streamed } = this;
    if (this.replies) this.replies.end();
    else if (streamed && !streamed.endsWith("\n")) this.streams.out.write("\n");
    [this.streamed, this.shown] = ["", 0];
    return streamed !== "";
  }
}
