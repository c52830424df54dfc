// Ends a run at a point from which another process can resume it.
import { SleepyError } from "#kernel/api";
import { MOVED_TO_BACKGROUND, type ThreadEvent } from "#kernel/contracts/events";
import type { PauseOptions, Session } from "#kernel/contracts/sessions";
import type { LiveRun } from "./live-run.ts";
import type { LockedWork } from "./locked-work.ts";
import { isUnfinished, openTurn } from "./log-state.ts";
import type { PendingInput } from "./pending-input.ts";

interface Pausing {
  session: Session;
  work: LockedWork;
  pendingInput: PendingInput;
  currentRun(): LiveRun | undefined;
}

function hasRunningCall(turn: readonly ThreadEvent[]): boolean {
  const running = new Set<string>();
  for (const event of turn)
    if (event.type === "tool-start") running.add(event.callId);
    else if (event.type === "tool-result" || event.type === "tool-blocked") running.delete(event.callId);
  return running.size > 0;
}

export async function pause(parts: Pausing, { waitMs, signal }: PauseOptions): Promise<boolean> {
  const { session, work, pendingInput } = parts;
  const { thread } = session;
  const reason = new SleepyError({ code: MOVED_TO_BACKGROUND, problem: "The run moved to the background." });
  let [isCommitted, isOverdue] = [false, false];
  // It runs inside the append of each event, so no call can start between the check and the stop.
  const stopIfSafe = (): void => {
    const [turn, run] = [openTurn(thread.events), parts.currentRun()];
    if (!turn || !run) return;
    // After the final reply, the checks of the edits either end the run or send the model back to work.
    const isBetweenCalls = !hasRunningCall(turn) && isUnfinished(thread.activeEvents);
    const mayAbort = isOverdue || isBetweenCalls || pendingInput.question;
    if (!mayAbort && !pendingInput.approval) return;
    [isCommitted, run.pauseReason] = [true, reason];
    // A subagent that waits for an approval pauses with it, and is resumed with its work.
    if (pendingInput.approval) pendingInput.approval.answer(undefined);
    else work.abort.abort(reason);
  };
  let giveUp = (): void => undefined;
  const givenUp = new Promise<never>(
    (_, reject) => (giveUp = () => (isCommitted ? undefined : reject(signal?.reason as Error))),
  );
  signal?.throwIfAborted();
  signal?.addEventListener("abort", giveUp);
  const timer = waitMs === undefined ? undefined : setTimeout(() => ((isOverdue = true), stopIfSafe()), waitMs);
  const undo = session.onEvent((event) => "seq" in event && stopIfSafe());
  try {
    stopIfSafe();
    const outcome = await Promise.race([work.outcome.catch(() => undefined), givenUp]);
    return outcome?.error?.code === MOVED_TO_BACKGROUND;
  } finally {
    undo();
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}
