// Opens the runs of one session, with their permissions and limits, and takes each turn to its end.
import type { LiveEvent, RunOutcome, UserInput } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { MODELS } from "#kernel/contracts/models";
import { LOOP } from "#kernel/contracts/runs";
import type { SessionOptions } from "#kernel/contracts/sessions";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";
import type { Arrivals } from "./arrivals.ts";
import type { PendingInput } from "./pending-input.ts";
import type { Choices } from "./choices.ts";
import { needsReading, readMessage, type ReadMessage, unlessStopped } from "./fixed-message.ts";
import { LiveRun } from "./live-run.ts";
import { dueOf, inputOf, usingOnResume } from "./log-state.ts";
import { setUpRun } from "./run-setup.ts";
import { runToEnd } from "./run-to-end.ts";
import { type EarlierRun, earlierRun } from "./saved-policy.ts";

export const DONE: RunOutcome = { status: "done" };

function refuseWrite(): never {
  throw new Error("A run that only reads a message cannot write to the thread.");
}
const NO_LOG: ThreadWriter = { append: refuseWrite, saveBlob: refuseWrite, release() {} };

/** Opens a turn. False means that there is nothing to run after all. */
export type TurnOpener = (run: LiveRun) => boolean | Promise<boolean>;

export interface TurnStart {
  using?: UserInput["using"];
  /** The intent by which it continues the thread's last run, if it does. */
  continuedBy?: "decide" | "resume";
  /** Called when the first turn has its message or decision in the log. */
  onOpened?: () => void;
}

/** What a session has while it holds its thread's lock. */
export interface HeldLock {
  log: ThreadWriter;
  signal: AbortSignal;
  arrivals?: Arrivals;
}

interface TurnsOptions {
  thread: Thread;
  workspace: Workspace;
  options: SessionOptions;
  choices: Choices;
  pendingInput: PendingInput;
  emit: (event: LiveEvent) => void;
}

export async function nextQueued(run: LiveRun): Promise<boolean> {
  const [next] = dueOf(run.thread.activeEvents);
  return next !== undefined && run.addQueued(next.id, inputOf(next));
}

export class Turns {
  /** The run that is open now. */
  current?: LiveRun;

  constructor(private readonly parts: TurnsOptions) {}

  /** Runs one turn, then the follow-ups for as long as each ends well. */
  async run(held: HeldLock, first: TurnOpener, { using, continuedBy, onOpened }: TurnStart): Promise<RunOutcome> {
    const { thread } = this.parts;
    const turn = (
      opening: TurnOpener,
      earlier?: EarlierRun,
      own = usingOnResume(thread.activeEvents),
    ): Promise<RunOutcome> => this.inRun(held, earlier, own, (run) => this.turn(run, opening, onOpened));
    const earlier = this.earlierRun(continuedBy);
    let outcome = await turn(first, earlier, using);
    // Messages that were queued before the run stopped were written under its settings.
    const forQueued = earlier && { ...earlier, agents: [], countsFrom: undefined };
    for (;;) {
      while (held.arrivals?.last) await held.arrivals.last;
      if (outcome.status !== "done" || held.signal.aborted || !dueOf(thread.activeEvents).length) return outcome;
      outcome = await turn(nextQueued, forQueued);
    }
  }

  /** Work that needs a run but is not a turn. */
  runOutsideTurn<Result>(held: HeldLock, work: (run: LiveRun) => Promise<Result>): Promise<Result> {
    return this.inRun(held, this.earlierRun(), {}, work);
  }

  /** Reads the attachments now, in a run of their own, because the open run may end at any moment. */
  async read(input: UserInput, signal: AbortSignal, options?: { preview?: boolean }): Promise<ReadMessage> {
    if (this.parts.options.parent || !needsReading(input)) return input;
    const reading = async (): Promise<ReadMessage> => {
      const run = await this.open({ log: NO_LOG, signal }, undefined, {});
      try {
        return await readMessage(input, run, options);
      } finally {
        await run.close();
      }
    };
    return unlessStopped(reading(), signal);
  }

  /** The run whose restrictions apply to the next one: the run being continued, or the owner's last run. */
  private earlierRun(continuedBy?: TurnStart["continuedBy"]): EarlierRun | undefined {
    const { thread, workspace, options } = this.parts;
    const keepsTerms = continuedBy || options.owner || options.keepsTerms;
    const earlier = keepsTerms ? earlierRun(thread.activeEvents, workspace.settings) : undefined;
    const takesFlags = continuedBy === "resume" && !options.owner;
    return earlier && { ...earlier, takesFlags, countsFrom: continuedBy && earlier.countsFrom };
  }

  private async turn(run: LiveRun, opening: TurnOpener, onOpened?: () => void): Promise<RunOutcome> {
    const model = await (await run.scope.get(MODELS)).open(undefined, run);
    const loop = await run.scope.get(LOOP);
    try {
      if (!(await opening(run))) return DONE;
    } catch (error) {
      // It was stopped while hooks had a queued message, which stays in the queue.
      if (run.signal.aborted && error === run.signal.reason) return { status: "cancelled" };
      throw error;
    }
    const { choices, options } = this.parts;
    // As a choice, a kept model is the one that clients show.
    choices.remember(run.log, model.isKept ? { model: model.name } : {});
    for (const text of [model.notice, !options.owner && !options.parent && !options.keepsTerms && run.keptPolicyNotice])
      if (text) run.log.append({ type: "notice", level: "info", text });
    const { owner, background } = options;
    const outcome = runToEnd(run, loop, { model: model.name, server: model.server, owner, background });
    onOpened?.();
    return outcome;
  }

  private async inRun<Result>(
    held: HeldLock,
    earlier: EarlierRun | undefined,
    using: UserInput["using"],
    work: (run: LiveRun) => Promise<Result>,
  ): Promise<Result> {
    const { workspace, choices } = this.parts;
    const chosenAtFirst = choices.chosen;
    const run = await this.open(held, earlier, using);
    this.current = run;
    const stopFollowing = workspace.onReload(
      () => void run.tightenTo(workspace, choices.overrides()).catch(() => undefined),
    );
    try {
      if (choices.chosen !== chosenAtFirst) await run.tighten(choices.chosen);
      return await work(run);
    } finally {
      this.current = undefined;
      stopFollowing();
      await run.close();
    }
  }

  private async open(held: HeldLock, earlier: EarlierRun | undefined, using: UserInput["using"]): Promise<LiveRun> {
    const { thread, workspace, options, choices, pendingInput, emit } = this.parts;
    const { parent, attended = false } = options;
    return new LiveRun({
      ...(await setUpRun(workspace, { ...choices.overrides(), ...using }, parent, earlier)),
      ...held,
      thread,
      parent,
      pendingInput,
      attended,
      background: options.background,
      emit,
      countsFrom: earlier?.countsFrom,
      wasInAutoMode: earlier?.prefersSandbox,
    });
  }
}
