import type { TaskRun } from "#kernel/contracts/tasks";

export const changedNothing = ({ files, offBranch }: TaskRun): boolean => files?.length === 0 && !offBranch;

/** It worked in the user's own folder. An older record says so only by having no list of files. */
export const ranInFolder = ({ inFolder, thread, worktree, files, review }: TaskRun): boolean =>
  inFolder ?? Boolean(thread && !worktree && !files && !review);

/** A run that changed nothing and needs nothing is only history, unless its answer is what the task is for. */
export function needsAttention(run: TaskRun): boolean {
  const { status, review, offBranch, task } = run;
  // A merge leaves in the run's folder what it could not merge.
  if (review) return Boolean(offBranch);
  if (["running", "skipped", "missed"].includes(status)) return false;
  return status !== "done" || !changedNothing(run) || Boolean(task?.report);
}
