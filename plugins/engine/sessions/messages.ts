// The user's messages: one starts a turn, or waits in the queue while a turn runs.
import { recordOf, SleepyError } from "#kernel/api";
import type { PlanStep, RunOutcome, UserInput } from "#kernel/contracts/events";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";
import { notSent, type ReadMessage, stored } from "./fixed-message.ts";
import type { LiveRun } from "./live-run.ts";
import { asCancelled, type WorkSlot } from "./locked-work.ts";
import { dueOf, hasMessage, isUnfinished, queueOf } from "./log-state.ts";
import type { Delivery } from "./sending.ts";
import { DONE, nextQueued, type TurnOpener, type Turns, type TurnStart } from "./turns.ts";

const asFailed = (error: unknown): RunOutcome => ({ status: "failed", error: recordOf(error) });
const noMessage = (place: string): SleepyError =>
  new SleepyError({ code: "usage.no-message", problem: `That message is no longer in the ${place}.` });

export class Messages {
  constructor(
    private readonly thread: Thread,
    private readonly slot: WorkSlot,
    private readonly turns: Turns,
  ) {}

  async say(input: UserInput, how: { steer: boolean; queueId?: string }, delivery: Delivery): Promise<RunOutcome> {
    const { steer, queueId } = how;
    if (!input.text.trim() && !input.attachments?.length)
      throw new SleepyError({
        code: "usage.empty-prompt",
        problem: "The prompt is empty.",
        next: "Describe what you want done.",
      });
    const isWaiting = (id: string): boolean => queueOf(this.thread.activeEvents).some((item) => item.id === id);
    if (queueId && !isWaiting(queueId)) throw noMessage("queue");
    const work = this.slot.current;
    if (!work) {
      const add = (run: LiveRun, message: ReadMessage): Promise<void> =>
        run.addMessage(message, { queueId, intentId: delivery.id });
      return this.startWith(input, delivery, add, { using: input.using ?? {} });
    }
    // A message that is sent after Stop does not belong to the turn that is stopping.
    if (work.abort.signal.aborted) return work.outcome.catch(asCancelled).then(() => this.say(input, how, delivery));
    const id = queueId ?? delivery.id ?? Math.random().toString(36).slice(2, 10);
    await work.arrivals.add(this.turns.read(input, work.abort.signal), async (message) => {
      const log = await work.log;
      if (!hasMessage(this.thread.events, delivery.id)) {
        this.holdLeftOver(log);
        log.append({ type: "queued", id, steer, ...stored(message, log) });
      }
      delivery.accept();
    });
    // It is in the queue now, so it is not refused along with a message that could not start.
    const outcome = await work.outcome.catch(asFailed);
    // Work that is not a turn does not look at the queue.
    const isLeft = outcome.status === "done" && !work.abort.signal.aborted && isWaiting(id);
    return isLeft ? (this.slot.current?.outcome ?? this.carryOn(nextQueued, delivery)) : outcome;
  }

  replace(seq: number, input: UserInput, delivery: Delivery): Promise<RunOutcome> {
    return this.startWith(input, delivery, async (run, message) => {
      if (!this.thread.activeEvents.some((event) => event.type === "user" && event.seq === seq))
        throw noMessage("conversation");
      await run.addMessage(message, { replaces: seq, intentId: delivery.id });
    });
  }

  async setPlan(steps: PlanStep[], delivery: Delivery): Promise<RunOutcome> {
    const list = steps.map(({ text, status }, index) => `${index + 1}. ${text}${status === "done" ? " (done)" : ""}`);
    const input = { text: ["I have edited the plan. Follow this one:", ...list].join("\n") };
    const work = this.slot.current;
    if (!work)
      return this.startWith(input, delivery, async (run, message) => {
        await run.addMessage(message, { intentId: delivery.id });
        run.log.append({ type: "plan", steps });
      });
    const log = await work.log;
    if (!hasMessage(this.thread.events, delivery.id)) log.append({ type: "plan", steps });
    return this.say(input, { steer: true }, delivery);
  }

  async unqueue(id: string, { accept }: Delivery): Promise<RunOutcome> {
    const remove = async (log: ThreadWriter): Promise<RunOutcome> => {
      log.append({ type: "unqueued", id });
      accept();
      return DONE;
    };
    const work = this.slot.current;
    if (work) return work.log.then(remove).then(() => work.outcome);
    return this.slot.start(({ log }) => remove(log), { isTurns: false });
  }

  resume(delivery: Delivery): Promise<RunOutcome> {
    const work = this.slot.current;
    if (!work) return this.carryOn((run) => this.openResumed(run), delivery, { continuedBy: "resume" });
    void work.log.then(delivery.accept, () => undefined);
    return work.outcome;
  }

  /** Starts turns that carry on where the thread is, so the queue applies to them. */
  carryOn(first: TurnOpener, { accept }: Delivery, start: TurnStart = {}): Promise<RunOutcome> {
    return this.slot.start((held) => {
      this.slot.current?.leftOver.clear();
      return this.turns.run(held, first, { ...start, onOpened: accept });
    });
  }

  private async openResumed(run: LiveRun): Promise<boolean> {
    const { activeEvents } = this.thread;
    if (isUnfinished(activeEvents)) return true;
    // With nothing else to continue, the user can only mean the messages that are held.
    if (!dueOf(activeEvents).length)
      for (const message of queueOf(activeEvents)) run.log.append({ type: "queued", ...message, held: undefined });
    if (await nextQueued(run)) return true;
    throw new SleepyError({
      code: "usage.nothing-to-continue",
      problem: "This thread's last turn is finished.",
      next: "Send a new prompt to continue the thread.",
    });
  }

  /** Starts a turn with a new message, which `add` logs. */
  private startWith(
    input: UserInput,
    { id, accept }: Delivery,
    add: (run: LiveRun, message: ReadMessage) => Promise<void>,
    start: TurnStart = {},
  ): Promise<RunOutcome> {
    return this.slot.start(async (held) => {
      if (hasMessage(this.thread.events, id)) return DONE;
      const message = await this.turns.read(input, held.signal);
      const open: TurnOpener = async (run) => {
        await add(run, message).catch((error: unknown) => {
          throw held.signal.aborted ? notSent() : error;
        });
        this.holdLeftOver(held.log);
        return true;
      };
      return this.turns.run(held, open, { ...start, onOpened: accept });
    });
  }

  /** What was written for a turn that did not finish must not follow a newer message by itself. */
  private holdLeftOver(log: ThreadWriter): void {
    const leftOver = this.slot.current?.leftOver;
    for (const message of dueOf(this.thread.activeEvents))
      if (leftOver?.has(message.id)) log.append({ type: "queued", ...message, steer: false, held: true });
    leftOver?.clear();
  }
}
