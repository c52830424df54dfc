// What the model reads about a job, after its output.
import type { Action } from "#kernel/contracts/problems";
import type { Run } from "#kernel/contracts/runs";
import { type Job, leavesNothing, type WaitEnd } from "./jobs.ts";

export const JOB_TOOL = "shell_job";

const OPENINGS: Partial<Record<WaitEnd, string>> = {
  signal: "Timed out, but was not stopped. ",
  user: "The user moved this command to the background. Do not wait for it or run it again unless you must. ",
};

export function startNote({ id, command }: Job, cause: WaitEnd, hasTool: boolean, run: Run): string {
  const isLastTurn = leavesNothing(run) || !run.attended;
  const mayWait = hasTool && !command.isReady && cause !== "user";
  const sentences = [
    `${OPENINGS[cause] ?? ""}Running as job ${id}. You are told when it ends, so do not poll.`,
    mayWait && `If you need its result and have nothing else to do, call ${JOB_TOOL} with a long wait.`,
    isLastTurn ? "It is stopped when you give your final answer." : "It is stopped when SleepyCode exits.",
  ];
  return `[${sentences.filter(Boolean).join(" ")}]`;
}

export const stopAction = ({ id }: Job): Action => ({ label: `Stop job ${id}`, command: ["jobs", "stop", `${id}`] });

/** Such as "is still running". */
export function stateOf({ command, stopNote }: Job): string {
  if (!command.hasEnded) return "is still running";
  if (command.wasStopped) return `was stopped${stopNote ? ` ${stopNote}` : ""}`;
  const { exitCode, signalCode } = command.child;
  return signalCode ? `was stopped by ${signalCode}` : `ended with exit code ${exitCode}`;
}

export function markReported(job: Job, { log }: Run): void {
  if (!job.isReported) log.append({ type: "job-end", id: job.id });
  job.isReported = true;
}
