// Turns threads and task runs into the rows of the list.
import { spelledOut } from "#kernel/api";
import type { ListedRun, RunStatus } from "#kernel/contracts/run-list";
import type { TaskRun, TaskStatus } from "#kernel/contracts/tasks";
import type { LastRun } from "#kernel/contracts/threads";
import type { Checkout } from "./checkouts.ts";

const ORDER: RunStatus[] = ["waiting", "running", "failed", "unfinished", "review"];
const TASK_STATUSES: Partial<Record<TaskStatus, RunStatus>> = {
  running: "running",
  waiting: "waiting",
  done: "review",
  failed: "failed",
};

export const byUrgency = (a: ListedRun, b: ListedRun): number =>
  ORDER.indexOf(a.status) - ORDER.indexOf(b.status) || b.startedAt - a.startedAt;

export function threadEntry(run: LastRun, checkout?: Checkout): ListedRun {
  const { id, name, root, status, step, where, startedAt, updatedAt, cost } = run;
  return {
    id,
    name,
    folder: checkout?.origin ?? root,
    branch: checkout?.branch,
    worktree: checkout?.name,
    status: status === "done" ? "review" : status,
    step,
    where,
    startedAt,
    endedAt: status === "running" ? undefined : updatedAt,
    cost,
  };
}

function stepOf({ status, thread, approval, error, summary }: TaskRun): string {
  if (status === "running") return thread ? "Checking and saving its work" : "Setting up";
  if (approval) return `Needs approval: ${approval.question ?? approval.title}`;
  return error?.problem ?? (status === "done" ? summary || "Done." : "The process exited before the run finished.");
}

/** `live` is the run's thread, while a process works on it. */
export function taskEntry(run: TaskRun, folder: string, live?: LastRun): ListedRun {
  const { id, name, thread, branch, worktree, startedAt } = run;
  const status =
    live?.status === "waiting" ? "waiting" : live ? "running" : (TASK_STATUSES[run.status] ?? "unfinished");
  return {
    id: thread ?? id,
    name,
    folder,
    branch,
    worktree,
    status,
    step: live?.step ?? spelledOut(/\S.{0,159}/.exec(stepOf(run))?.[0] ?? ""),
    where: live?.where,
    startedAt,
    endedAt: status === "running" ? undefined : (live?.updatedAt ?? run.endedAt ?? startedAt),
    cost: Math.max(run.cost ?? 0, live?.cost ?? 0) || undefined,
    task: { name, run: id },
  };
}
