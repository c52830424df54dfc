import { Listeners, SleepyError, stricterOf } from "#kernel/api";
import type { ReadAttachment } from "#kernel/contracts/attachments";
import type { LiveEvent, RunOutcome, ThreadEvent, UserInput } from "#kernel/contracts/events";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type {
  Intent,
  PauseOptions,
  SendOptions,
  Session,
  SessionOptions,
  SessionState,
} from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";
import type { Thread } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { Answers } from "./answers.ts";
import { Choices, type UnsavedChoices } from "./choices.ts";
import { HandOver } from "./hand-over.ts";
import { LiveTail } from "./live-tail.ts";
import { asCancelled, busy, type LockedWork, WorkSlot } from "./locked-work.ts";
import { inputOf, isUnfinished, lastStart, pendingApproval, queueOf } from "./log-state.ts";
import { Messages } from "./messages.ts";
import { PendingInput } from "./pending-input.ts";
import { Follower } from "./remote/follower.ts";
import { share } from "./remote/sharing.ts";
import { Router, withRequestNamed } from "./router.ts";
import { tighterThan } from "./saved-policy.ts";
import { type Delivery, Sending } from "./sending.ts";
import { DONE, Turns } from "./turns.ts";

/** How long a closing session waits for calls that run in parallel with a paused one. */
const PAUSE_WAIT_MS = 2000;
const STATE_EVENTS = new Set([
  "approval-request",
  "approval",
  "question",
  "queued",
  "unqueued",
  "user",
  "plan",
  "rewind",
  "run-start",
  "run-end",
]);

/** What the sessions of one workspace share. */
export interface SessionPlace {
  host: Host;
  workspace: Workspace;
  unsaved: UnsavedChoices;
  /** Whether this process began the thread. */
  isOwn(threadId: string): boolean;
}

export class ThreadSession implements Session {
  readonly follower: Follower;
  private readonly events = new Listeners<ThreadEvent | LiveEvent>();
  private readonly changes = new Listeners();
  private readonly pendingInput = new PendingInput(() => this.changes.tell());
  private readonly tail = new LiveTail();
  private readonly sending = new Sending();
  private readonly choices: Choices;
  private readonly turns: Turns;
  private readonly slot: WorkSlot;
  private readonly messages: Messages;
  private readonly answers: Answers;
  private readonly handOver: HandOver;
  private readonly router: Router;

  constructor(
    readonly thread: Thread,
    private readonly place: SessionPlace,
    private readonly options: SessionOptions,
  ) {
    const { workspace, unsaved } = place;
    // A subagent has its parent's settings, except that its own agent may name a model.
    const { model: _model, ...inherited } = options.parent?.overrides ?? {};
    this.choices = new Choices(thread, workspace.settings, unsaved, { ...inherited, ...options.overrides });
    const { choices, pendingInput } = this;
    const emit = (event: ThreadEvent | LiveEvent): void => (this.tail.add(event), this.events.tell(event));
    const onChange = (): void => this.changes.tell();
    const onWorkChange = (): void => (this.follower.look(), onChange());
    this.turns = new Turns({ thread, workspace, options, choices, pendingInput, emit });
    const [parentSignal, onLocked] = [options.parent?.signal, (work: LockedWork): Undo => this.share(work)];
    this.slot = new WorkSlot({ thread, unsaved, parentSignal, onLocked, onChange: onWorkChange });
    this.messages = new Messages(thread, this.slot, this.turns);
    this.answers = new Answers(pendingInput, this.slot, this.turns, this.messages);
    this.handOver = new HandOver(thread, workspace, { chosen: () => choices.chosen, emit, onChange: onWorkChange });
    this.follower = new Follower({
      thread,
      workspace,
      emit,
      onChange,
      runsHere: () => this.runsHere,
      streamed: () => this.streamed(),
      dropStreamed: () => {
        if (this.streamed().length) emit({ type: "restart" });
        this.tail.clear();
      },
    });
    this.router = new Router({
      host: place.host,
      workspace,
      options,
      session: this,
      slot: this.slot,
      handOver: this.handOver,
      follower: this.follower,
      isOwn: () => place.isOwn(thread.id),
      read: (input) => this.turns.read(input, new AbortController().signal),
      handle: (intent, delivery) => this.handle(intent, delivery),
    });
    thread.onEvent((event) => {
      emit(event);
      if (STATE_EVENTS.has(event.type)) onChange();
    });
  }

  get runsHere(): boolean {
    return this.slot.current !== undefined || this.handOver.current !== undefined;
  }

  state(): SessionState {
    const { activeEvents } = this.thread;
    const { runsHere, follower, pendingInput } = this;
    const elsewhere = runsHere ? undefined : follower.elsewhere;
    const remote = runsHere ? undefined : follower.link?.waiting;
    const logged = runsHere || remote ? undefined : pendingApproval(activeEvents);
    const owner = lastStart(activeEvents)?.owner;
    return {
      running: runsHere || elsewhere !== undefined,
      ...(elsewhere && { elsewhere }),
      ...(owner && { owner }),
      ...(this.handOver.current && { handedOver: true }),
      approval: pendingInput.approval?.subject ?? remote?.approval ?? (logged && { request: logged }),
      question: pendingInput.question?.subject ?? remote?.question,
      queue: queueOf(activeEvents),
      plan: activeEvents.findLast((event) => event.type === "plan")?.steps ?? [],
      resumable: !runsHere && !elsewhere && isUnfinished(activeEvents),
    };
  }

  send(intent: Intent, options: SendOptions = {}): Promise<RunOutcome> {
    const named = withRequestNamed(intent, () => this.state());
    return this.sending.once(options, (delivery) => this.router.route(named, delivery));
  }

  follow(): Undo {
    return this.follower.add();
  }

  streamed(): LiveEvent[] {
    return this.tail.events;
  }

  async preview(input: UserInput): Promise<ReadAttachment[]> {
    return (await this.turns.read(input, new AbortController().signal, { preview: true })).attachments ?? [];
  }

  async pause(options: PauseOptions = {}): Promise<boolean> {
    const handed = this.handOver.current;
    if (handed) return Boolean((await handed.session?.pause?.(options)) && (await handed.outcome));
    const { pause } = await import("./pause.ts");
    const { pendingInput, slot, turns } = this;
    const work = slot.current;
    return Boolean(
      work && (await pause({ session: this, work, pendingInput, currentRun: () => turns.current }, options)),
    );
  }

  /** Ends the run because its host is closing. A waiting approval stays in the log, so that it can be answered later. */
  async close(): Promise<void> {
    const { approval } = this.pendingInput;
    if (approval) {
      approval.answer(undefined);
      await Promise.race([
        this.slot.current?.outcome.catch(() => undefined),
        new Promise((resolve) => setTimeout(resolve, PAUSE_WAIT_MS).unref()),
      ]);
    }
    // Nobody is watching a worker, so its run must not look as if the user had stopped it.
    if (this.options.background) {
      const problem = "The background worker was shut down before the run finished.";
      this.slot.current?.abort.abort(new SleepyError({ code: "run.interrupted", problem }));
    }
    if (this.runsHere) await this.send({ kind: "cancel" });
  }

  choose(values: SettingOverrides): void {
    this.handOver.current?.session?.choose(values);
    this.follower.link?.channel.send({ type: "choose", values });
    this.choices.choose(values, this.slot.current?.log);
    // An agent that cannot be found is reported by the next run.
    this.turns.current?.tighten(values).catch(() => undefined);
    this.changes.tell();
  }

  overrides(): SettingOverrides {
    return this.choices.chosen;
  }

  setting(key: string, options: { own?: boolean } = {}): unknown {
    const { settings } = this.place.workspace;
    const own = this.choices.overrides()[key] ?? settings.get(key);
    if (options.own) return own;
    const remote = this.follower.link?.settings[key];
    if (remote !== undefined) return remote;
    const start = key === "approvalMode" && !this.options.owner ? lastStart(this.thread.activeEvents) : undefined;
    if (!start?.owner || key in this.choices.chosen || settings.origin(key) === "flag") return own;
    // The owner continues in the run's own mode, and the user must not be shown a stricter one than may apply.
    return stricterOf(settings.schemas[key], own, start.approvalMode) === own ? start.approvalMode : own;
  }

  async withRun<Result>(work: (run: Run) => Promise<Result>, options: { alongside?: boolean } = {}): Promise<Result> {
    if (options.alongside && this.turns.current) return work(this.turns.current);
    if (this.runsHere) throw busy("The thread is running.");
    let result!: Result;
    await this.slot.start(async (held) => ((result = await this.turns.runOutsideTurn(held, work)), DONE), {
      isTurns: false,
    });
    return result;
  }

  onEvent(listener: (event: ThreadEvent | LiveEvent) => void): Undo {
    return this.events.add(listener);
  }

  onState(listener: () => void): Undo {
    return this.changes.add(listener);
  }

  private async handle(intent: Intent, delivery: Delivery): Promise<RunOutcome> {
    const { messages, answers, slot } = this;
    switch (intent.kind) {
      case "prompt":
        return messages.say(inputOf(intent), { steer: false, queueId: intent.queueId }, delivery);
      case "steer":
        return messages.say(inputOf(intent), { steer: true }, delivery);
      case "replace":
        if (slot.current) throw busy("The thread is running.");
        return messages.replace(intent.seq, inputOf(intent), delivery);
      case "plan":
        return messages.setPlan(intent.steps, delivery);
      case "unqueue":
        return messages.unqueue(intent.id, delivery);
      case "resume":
        return messages.resume(delivery);
      case "decide":
        return answers.decide(intent, delivery);
      case "answer":
        return answers.answer(intent, delivery);
      case "cancel":
        slot.current?.abort.abort();
        return slot.current?.outcome.catch(asCancelled) ?? DONE;
    }
  }

  /** A subagent is reached through the run that started it. */
  private share(work: LockedWork): Undo {
    const { parent, attended = false } = this.options;
    const { workspace } = this.place;
    if (parent) return () => undefined;
    const tighten = (values: SettingOverrides): void => {
      const stricter = tighterThan(this.turns.current?.settings ?? workspace.settings, (key) => values[key]);
      if (Object.keys(stricter).length) this.choose(stricter);
    };
    return share({ session: this, workspace, work, tighten }, attended && work.isTurns);
  }
}
