import { type Signal, signal } from "@preact/signals";
import type { EventOf, LiveEvent, RunOutcome, ThreadEvent } from "#kernel/contracts/events";
import type { ToolCall } from "#kernel/contracts/models";
import type { EffectRecord, ToolStatus } from "#kernel/contracts/tools";
import { LIVE_OUTPUT_CHARACTERS } from "../live-tail.ts";

export interface Reply {
  text: string;
  reasoning: string;
  /** Absent while it streams. */
  finish?: EventOf<"assistant">["finish"];
}

export interface Activity {
  tool: string;
  title: string;
  status: "waiting" | "running" | ToolStatus;
  effects: EffectRecord[];
  output: string;
  details?: Record<string, unknown>;
  durationMs?: number;
}

/** What changes after it is drawn is a signal, so that a delta redraws one row. */
export type Row =
  | { kind: "user"; event: EventOf<"user"> }
  | { kind: "reply"; reply: Signal<Reply> }
  | { kind: "tool"; activity: Signal<Activity>; expanded: Signal<boolean | undefined> }
  | { kind: "notice"; level: "info" | "warning"; text: string }
  | { kind: "outcome"; outcome: RunOutcome }
  | { kind: "output"; title: string; text: string };

/** A call has no title of its own until its tool has prepared it. */
function titleOf({ name, arguments: input }: ToolCall): string {
  const subject = /"(?:path|command|pattern|url|query)"\s*:\s*"((?:[^"\\]|\\.){1,200})/.exec(input)?.[1];
  return subject ? `${name} ${subject}` : name;
}

/** Folds a thread's events into the rows that are drawn. */
export class Transcript {
  readonly rows = signal<readonly Row[]>([]);
  private readonly list: Row[] = [];
  private readonly activities = new Map<string, Signal<Activity>>();
  private streaming: Signal<Reply> | undefined;

  apply(events: readonly (ThreadEvent | LiveEvent)[]): void {
    for (const event of events) this.fold(event);
    if (this.list.length !== this.rows.peek().length) this.rows.value = [...this.list];
  }

  add(row: Row): void {
    this.list.push(row);
    this.apply([]);
  }

  private fold(event: ThreadEvent | LiveEvent): void {
    switch (event.type) {
      case "user":
        return void this.list.push({ kind: "user", event });
      case "text-delta":
        return this.changeReply(({ text }) => ({ text: text + event.text }));
      case "reasoning-delta":
        return this.changeReply(({ reasoning }) => ({ reasoning: reasoning + event.text }));
      case "restart":
        return this.dropUnloggedReply();
      case "assistant":
        if (event.text || event.reasoning || this.streaming || event.finish !== "stop")
          this.changeReply(() => ({ text: event.text, reasoning: event.reasoning ?? "", finish: event.finish }));
        this.streaming = undefined;
        for (const call of event.calls) this.addCall(call);
        return;
      case "approval-request":
        return this.changeActivity(event.callId, () => ({ title: event.title, effects: event.effects }));
      case "tool-start":
        return this.changeActivity(event.callId, () => ({
          title: event.title,
          effects: event.effects,
          status: "running",
        }));
      case "tool-output":
        return this.changeActivity(event.callId, ({ output }) => ({
          output: (output + event.text).slice(-LIVE_OUTPUT_CHARACTERS),
        }));
      case "tool-result":
        return this.changeActivity(event.callId, ({ title }) => ({
          title: event.refusal?.title ?? title,
          status: event.status,
          output: event.text,
          details: event.details,
          durationMs: event.durationMs,
        }));
      case "notice":
        return void this.list.push({ kind: "notice", level: event.level, text: event.text });
      case "run-end":
        this.dropUnloggedReply();
        this.streaming = undefined;
        // A pause for approval has its card.
        if (event.status !== "done" && event.error?.code !== "paused.approval")
          this.list.push({ kind: "outcome", outcome: event });
    }
  }

  private dropUnloggedReply(): void {
    if (this.streaming) this.streaming.value = { text: "", reasoning: "" };
  }

  private changeReply(change: (reply: Reply) => Partial<Reply>): void {
    if (!this.streaming) {
      this.streaming = signal({ text: "", reasoning: "" });
      this.list.push({ kind: "reply", reply: this.streaming });
    }
    this.streaming.value = { ...this.streaming.peek(), ...change(this.streaming.peek()) };
  }

  private addCall(call: ToolCall): void {
    const activity = signal<Activity>({
      tool: call.name,
      title: titleOf(call),
      status: "waiting",
      effects: [],
      output: "",
    });
    this.activities.set(call.id, activity);
    this.list.push({ kind: "tool", activity, expanded: signal(undefined) });
  }

  private changeActivity(callId: string, change: (activity: Activity) => Partial<Activity>): void {
    const activity = this.activities.get(callId);
    if (activity) activity.value = { ...activity.peek(), ...change(activity.peek()) };
  }
}
