import { type Signal, signal } from "@preact/signals";
import type { TurnChanges } from "#kernel/contracts/editor";
import {
  type Attachment,
  type EventOf,
  type LiveEvent,
  MOVED_TO_BACKGROUND,
  type RunOutcome,
  type ThreadEvent,
} from "#kernel/contracts/events";
import type { ToolCall } from "#kernel/contracts/models";
import type { Action } from "#kernel/contracts/problems";
import type { EffectRecord, ToolDisplay, ToolStatus } from "#kernel/contracts/tools";
import { type CommandOutput, type EventRange, LIVE_OUTPUT_CHARACTERS, type PlacedOutput } from "#kernel/contracts/chat";

export interface Reply {
  text: string;
  reasoning: string;
  /** Absent while it streams. */
  event?: EventOf<"assistant">;
}

export interface Subagent {
  index: number;
  agent: string;
  color?: string;
  status: "running" | RunOutcome["status"];
  text?: string;
}

export interface Activity {
  tool: string;
  title: string;
  status: "waiting" | "running" | ToolStatus;
  effects: EffectRecord[];
  output: string;
  subagents?: Subagent[];
  details?: Record<string, unknown>;
  display?: ToolDisplay;
  actions?: Action[];
  durationMs?: number;
}

/** A turn's tool calls, which collapse into one line. */
export interface CallGroup {
  summary: Signal<{ calls: number; notDone: number; from: number; to: number }>;
  open: Signal<boolean>;
}

/** The retries of one request. */
export interface Retries extends NonNullable<EventOf<"notice">["retry"]> {
  count: number;
  isWaiting: boolean;
}

/** What changes after it is drawn is a signal, so that a delta redraws one row. */
type Content =
  | { kind: "user"; event: EventOf<"user"> }
  /** What the user said about a question or a call. It stays in view when the calls collapse. */
  | { kind: "remark"; icon: string; about: string; text: string; attachments?: Attachment[] }
  | { kind: "reply"; reply: Signal<Reply> }
  | { kind: "work"; work: CallGroup }
  | { kind: "tool"; activity: Signal<Activity>; expanded: Signal<boolean | undefined> }
  | { kind: "notice"; icon: string; text: string; actions?: Action[] }
  | { kind: "retries"; retries: Signal<Retries> }
  | { kind: "compaction"; summary: string }
  | { kind: "outcome"; outcome: RunOutcome }
  | { kind: "changes"; changes: Signal<TurnChanges | undefined> }
  | ({ kind: "output" } & CommandOutput);

export type Row = Content & { key: number; seq: number; within?: CallGroup; dropped?: boolean };

export const MOVED_NOTICE = "The run moved to the background.";

const ENDS_REQUEST = new Set(["assistant", "compaction", "run-start", "run-end"]);

let keys = 0;

/** A call has no title of its own until its tool has prepared it. */
function titleOf({ name, arguments: input }: ToolCall): string {
  const subject = /"(?:path|command|pattern|url|query)"\s*:\s*"((?:[^"\\]|\\.){1,200})/.exec(input)?.[1];
  return subject ? `${name} ${subject}` : name;
}

/** Folds a thread's events into the rows that are drawn. */
export class Transcript {
  readonly key = ++keys;
  /** `grewAtStart` tells the list to keep its place from the end. */
  readonly view = signal<{ rows: readonly Row[]; grewAtStart?: boolean }>({ rows: [] });
  /** The first event here, while the thread has earlier ones. */
  readonly earliest = signal<number | undefined>(undefined);
  /** The last run has no end, and so no row for its changes. */
  readonly unfinished = signal(false);
  /** What the run waits for, other than the model and its tools. */
  readonly phase = signal<string | undefined>(undefined);
  private list: Row[] = [];
  private readonly activities = new Map<string, Signal<Activity>>();
  /** The questions and approval requests by call, including those of subagents, which have no row. */
  private readonly asked = new Map<string, string>();
  private streaming: Extract<Row, { kind: "reply" }> | undefined;
  private work: CallGroup | undefined;
  private changesRow: Row | undefined;
  /** A notice that asks for a choice. Its buttons would act on whatever came later, so the next run removes it. */
  private openChoice: Row | undefined;
  private retries: Signal<Retries> | undefined;
  private seq = 0;
  private isStale = false;
  /** The results of commands that ran before the first event here. */
  private earlierOutputs: PlacedOutput[] = [];

  constructor({ events, more, outputs = [] }: EventRange & { outputs?: PlacedOutput[] }) {
    const [first] = events;
    if (more && first && "seq" in first) this.earliest.value = first.seq;
    this.apply(events, true);
    for (const output of outputs) this.placeOutput(output);
    this.publish();
  }

  /** Finished calls collapse only if `mayFold`, so that nothing moves under someone who is reading. */
  apply(events: readonly (ThreadEvent | LiveEvent)[], mayFold: boolean): void {
    for (const event of events) {
      if ("seq" in event) this.seq = event.seq;
      this.foldMessage(event);
      this.foldCall(event);
      this.foldRemark(event);
      this.foldRun(event, mayFold);
    }
    if (this.isStale) this.publish();
  }

  prepend(range: EventRange): void {
    const earlier = new Transcript({ ...range, outputs: this.earlierOutputs });
    this.earlierOutputs = earlier.earlierOutputs;
    // A turn that continues in this range shows its changes where it ends.
    if (earlier.changesRow && this.list[0]?.kind !== "user") earlier.changesRow.dropped = true;
    if (earlier.openChoice && this.list.some(({ kind }) => kind === "user")) earlier.openChoice.dropped = true;
    this.list = [...earlier.list, ...this.list];
    this.earliest.value = earlier.earliest.peek();
    this.publish(true);
  }

  addOutput(output: CommandOutput): void {
    this.push({ kind: "output", ...output });
    this.publish();
  }

  toggle(work: CallGroup): void {
    work.open.value = !work.open.peek();
    this.publish();
  }

  private publish(grewAtStart = false): void {
    this.isStale = false;
    this.view.value = {
      rows: this.list.filter((row) => !row.dropped && (row.within?.open.peek() ?? true)),
      grewAtStart,
    };
  }

  private push<Kind extends Content>(content: Kind, within?: CallGroup): Kind & Row {
    const row = { ...content, key: ++keys, seq: this.seq, within } as Kind & Row;
    this.list.push(row);
    this.isStale = true;
    return row;
  }

  private placeOutput(output: PlacedOutput): void {
    const { after } = output;
    if (after < (this.earliest.peek() ?? 0)) return void this.earlierOutputs.push(output);
    const index = this.list.findLastIndex(({ seq }) => seq <= after) + 1;
    this.list.splice(index, 0, { kind: "output", ...output, key: ++keys, seq: after });
  }

  private drop(row: Row | undefined): void {
    if (row) this.isStale = row.dropped = true;
  }

  private foldMessage(event: ThreadEvent | LiveEvent): void {
    switch (event.type) {
      case "user":
        if (!event.steer) this.work = this.changesRow = undefined;
        return void this.push({ kind: "user", event });
      case "text-delta":
        return this.changeReply(({ text }) => ({ text: text + event.text }));
      case "reasoning-delta":
        return this.changeReply(({ reasoning }) => ({ reasoning: reasoning + event.text }));
      case "restart":
        return this.dropUnloggedReply();
      case "assistant": {
        const { text, reasoning = "", finish, calls } = event;
        if (text.trim() || reasoning || finish !== "stop") this.changeReply(() => ({ text, reasoning, event }));
        else this.drop(this.streaming);
        if (this.streaming && !text.trim() && calls.length) this.streaming.within = this.work;
        this.streaming = undefined;
        for (const call of calls) this.addCall(call, event.at);
        return;
      }
      case "own-call":
        return this.addCall(event.call, event.at);
      case "notice": {
        if (event.retry) return this.addRetry(event.retry);
        const row = this.push({ kind: "notice", icon: event.level, text: event.text, actions: event.actions });
        if (event.asks) this.openChoice = row;
        return;
      }
      case "run-start":
        return this.drop(this.openChoice);
      case "compaction":
        if (event.summary) this.push({ kind: "compaction", summary: event.summary });
        return;
      case "compaction-undone":
        return this.drop(this.list.find(({ kind, seq }) => kind === "compaction" && seq === event.of));
    }
  }

  private foldCall(event: ThreadEvent | LiveEvent): void {
    const activity = "callId" in event && event.callId ? this.activities.get(event.callId) : undefined;
    if (!activity) return;
    const now = activity.peek();
    const change = (changed: Partial<Activity>): void => void (activity.value = { ...now, ...changed });
    switch (event.type) {
      case "approval-request":
        return change({ title: event.title, effects: event.effects });
      case "tool-start":
        return change({
          title: event.title,
          effects: event.effects,
          status: "running",
          output: "",
          actions: event.actions,
        });
      case "tool-blocked":
        return change({ status: "waiting", output: event.text, actions: undefined });
      case "tool-output":
        return change({ output: (now.output + event.text).slice(-LIVE_OUTPUT_CHARACTERS) });
      case "question":
        return change({ title: event.question });
      case "subagent":
        return change({ subagents: [...(now.subagents ?? []), { ...event, status: "running" }] });
      case "subagent-end":
        return change({
          subagents: now.subagents?.map((each) => (each.index === event.index ? { ...each, ...event } : each)),
        });
      case "tool-result": {
        const { refusal, status, text, details, display, actions, durationMs, at } = event;
        this.count(at, 0, status === "done" ? 0 : 1);
        return change({
          title: refusal?.title ?? now.title,
          status,
          output: text,
          details,
          display,
          actions,
          durationMs,
        });
      }
    }
  }

  private foldRemark(event: ThreadEvent | LiveEvent): void {
    switch (event.type) {
      case "question":
        return void this.asked.set(event.callId, event.question);
      case "approval-request":
        return void this.asked.set(event.callId, event.question ?? event.title);
      case "approval": {
        const [icon, verdict] = event.approved ? ["check", "Accepted"] : ["circle-slash", "Rejected"];
        const about = [verdict, this.asked.get(event.callId)].filter(Boolean).join(": ");
        if (event.note) this.push({ kind: "remark", icon, about, text: event.note });
        return;
      }
      case "tool-result": {
        const [about, answer] = [this.asked.get(event.callId), event.details?.answer];
        if (about && typeof answer === "string")
          this.push({ kind: "remark", icon: "question", about, text: answer, attachments: event.attachments });
      }
    }
  }

  private foldRun(event: ThreadEvent | LiveEvent, mayFold: boolean): void {
    if (event.type === "run-start" || event.type === "tool-start") {
      this.drop(this.changesRow);
      this.unfinished.value = true;
    }
    if (ENDS_REQUEST.has(event.type)) {
      this.stopWaitingForRetry();
      this.retries = undefined;
    }
    if (event.type === "phase") this.phase.value = event.text;
    if (event.type !== "run-end") return;
    this.dropUnloggedReply();
    this.unfinished.value = false;
    if (event.error?.code === MOVED_TO_BACKGROUND)
      this.push({ kind: "notice", icon: "server-process", text: MOVED_NOTICE });
    // A pause for approval has its card.
    else if (event.status !== "done" && event.error?.code !== "paused.approval")
      this.push({ kind: "outcome", outcome: event });
    if (this.work && event.status === "done" && mayFold) this.work.open.value = false;
    // The calls of a turn may lie before the first event here.
    if (this.work || !this.list.some(({ kind }) => kind === "user"))
      this.changesRow = this.push({ kind: "changes", changes: signal(undefined) });
  }

  private addRetry(retry: NonNullable<EventOf<"notice">["retry"]>): void {
    const now = { ...retry, count: (this.retries?.peek().count ?? 0) + 1, isWaiting: true };
    if (this.retries) this.retries.value = now;
    else this.retries = this.push({ kind: "retries", retries: signal(now) }).retries;
  }

  private stopWaitingForRetry(): void {
    if (this.retries) this.retries.value = { ...this.retries.peek(), isWaiting: false };
  }

  private dropUnloggedReply(): void {
    this.drop(this.streaming);
    this.streaming = undefined;
  }

  private changeReply(change: (reply: Reply) => Partial<Reply>): void {
    if (!this.streaming) this.stopWaitingForRetry();
    const { reply } = (this.streaming ??= this.push({
      kind: "reply",
      reply: signal<Reply>({ text: "", reasoning: "" }),
    }));
    reply.value = { ...reply.peek(), ...change(reply.peek()) };
  }

  private addCall(call: ToolCall, at: number): void {
    if (!this.work) {
      this.work = { summary: signal({ calls: 0, notDone: 0, from: at, to: at }), open: signal(true) };
      this.push({ kind: "work", work: this.work });
    }
    this.count(at, 1, 0);
    const activity = signal<Activity>({
      tool: call.name,
      title: titleOf(call),
      status: "waiting",
      effects: [],
      output: "",
    });
    this.activities.set(call.id, activity);
    this.push({ kind: "tool", activity, expanded: signal(undefined) }, this.work);
  }

  private count(at: number, calls: number, notDone: number): void {
    if (!this.work) return;
    const before = this.work.summary.peek();
    this.work.summary.value = {
      from: before.from,
      to: at,
      calls: before.calls + calls,
      notDone: before.notDone + notDone,
    };
  }
}
