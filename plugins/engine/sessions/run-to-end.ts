import { codeOf, messageOf, recordOf } from "#kernel/api";
import type { EventData, RunOutcome } from "#kernel/contracts/events";
import { type Loop, pauseOf } from "#kernel/contracts/runs";
import type { LiveRun } from "./live-run.ts";

/** Runs the loop between `run-start` and `run-end`, and turns whatever stops it into an outcome. */
export async function runToEnd(
  run: LiveRun,
  loop: Loop,
  start: Pick<EventData["run-start"], "model" | "server" | "owner" | "background">,
): Promise<RunOutcome> {
  const { agent, approvalMode, policy, countsFrom } = run;
  run.log.append({
    type: "run-start",
    agent: agent.name,
    ...start,
    approvalMode,
    terms: policy.terms,
    countsFrom: countsFrom?.seq,
  });
  const hooks = await run.hooks();
  let outcome: RunOutcome = { status: "done" };
  try {
    for (const hook of hooks) await hook.onStart?.(run);
    await loop.run(run);
  } catch (cause) {
    const isMoved = pauseOf(run.signal) || (run.pauseReason && codeOf(cause) === "paused.approval");
    const error = recordOf(isMoved ? run.pauseReason : cause);
    outcome =
      run.signal.aborted && !isMoved
        ? {
            status: "cancelled",
            ...(codeOf(run.signal.reason) === "run.interrupted" && { error: recordOf(run.signal.reason) }),
          }
        : { status: error.code.startsWith("paused.") ? "paused" : "failed", error };
  }
  await run.finishDeferred();
  if (outcome.status === "cancelled") run.closeOpenCalls("Not run: the user stopped the turn.");
  for (const hook of hooks) {
    try {
      await hook.onEnd?.(run, outcome);
    } catch (error) {
      run.log.append({ type: "notice", level: "warning", text: messageOf(error), actions: recordOf(error).actions });
    }
  }
  run.log.append({ type: "run-end", ...outcome });
  return outcome;
}
