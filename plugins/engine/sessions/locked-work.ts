// What one session does while it holds its thread's lock.
import { SleepyError } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";
import type { Undo } from "#kernel/contracts/tokens";
import { Arrivals } from "./arrivals.ts";
import type { UnsavedChoices } from "./choices.ts";
import { dueOf } from "./log-state.ts";
import type { HeldLock } from "./turns.ts";

/** The intent that started the work gets its error, so a cancel does not report it again. */
export const asCancelled = (): RunOutcome => ({ status: "cancelled" });

export const busy = (problem: string): SleepyError =>
  new SleepyError({ code: "thread.busy", problem, next: "Stop it or wait for it, then try again." });

export const unreachable = (thread: Thread): SleepyError =>
  new SleepyError({
    code: "thread.busy",
    problem: `The thread is in use by ${thread.writtenBy() ?? "another program"}, which does not answer. Nothing was sent to it.`,
    next: "If you suspended that program with Ctrl-Z, resume it with fg. Otherwise use the thread there, or end that program.",
  });

export interface LockedWork {
  abort: AbortController;
  log: Promise<ThreadWriter>;
  outcome: Promise<RunOutcome>;
  /** False for other work, such as a summary or an undo. */
  isTurns: boolean;
  arrivals: Arrivals;
  /** The ids of the messages that an earlier turn left in the queue. It is empty if the work continues that turn. */
  leftOver: Set<string>;
}

interface LockOwner {
  thread: Thread;
  unsaved: UnsavedChoices;
  parentSignal: AbortSignal | undefined;
  /** Called with the lock held. Its undo runs just before the lock is released. */
  onLocked(work: LockedWork): Undo;
  onChange(): void;
}

export class WorkSlot {
  current?: LockedWork;

  constructor(private readonly owner: LockOwner) {}

  start(work: (held: HeldLock) => Promise<RunOutcome>, { isTurns = true } = {}): Promise<RunOutcome> {
    const { thread, unsaved, parentSignal } = this.owner;
    const abort = new AbortController();
    const cancel = (): void => abort.abort();
    parentSignal?.throwIfAborted();
    parentSignal?.addEventListener("abort", cancel);
    const locking = unsaved.saving.then(() => thread.lock());
    const [arrivals, leftOver] = [new Arrivals(), new Set<string>()];
    const finish = async (): Promise<RunOutcome> => {
      let log: ThreadWriter | undefined;
      let undo: Undo | undefined;
      try {
        log = await locking;
        for (const { id } of dueOf(thread.activeEvents)) leftOver.add(id);
        undo = this.owner.onLocked(started);
        return await work({ log, signal: abort.signal, arrivals });
      } finally {
        while (arrivals.last) await arrivals.last;
        undo?.();
        log?.release();
        parentSignal?.removeEventListener("abort", cancel);
        this.current = undefined;
        this.owner.onChange();
      }
    };
    const started: LockedWork = { abort, log: locking, outcome: finish(), isTurns, arrivals, leftOver };
    this.current = started;
    this.owner.onChange();
    return started.outcome;
  }
}
