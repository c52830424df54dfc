import type { TaskRun } from "#kernel/contracts/tasks";

/** A run that changed nothing and needs nothing is only history, unless its answer is what the task is for. */
export function wantsALook({ status, review, files, task }: TaskRun): boolean {
  if (review || ["running", "skipped", "missed"].includes(status)) return false;
  return status !== "done" || files?.length !== 0 || Boolean(task?.report);
}
