import { SleepyError } from "#kernel/api";
import type { TaskRun, Tasks } from "#kernel/contracts/tasks";

/** While a task runs, its name could mean that run or an earlier one, and a deleted branch does not come back. */
export async function runToDiscard(wanted: string, tasks: Tasks): Promise<TaskRun> {
  const run = await tasks.find(wanted);
  if (wanted === run.id || wanted === run.thread) return run;
  if (!(await tasks.history(run.name)).some(({ status }) => status === "running")) return run;
  throw new SleepyError({
    code: "tasks.busy",
    problem: `Nothing was discarded, because the task "${run.name}" is running.`,
    next: "To discard an earlier run, pass its id.",
    actions: [{ label: "List its runs", command: ["tasks", "history", run.name] }],
  });
}
