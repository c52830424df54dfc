// Goes on with a task's run when another client answers, resumes or adds to its thread.
import type { RunOutcome } from "#kernel/contracts/events";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { RunOwner } from "#kernel/contracts/sessions";
import { type TaskRun, TASKS, type Tasks, type TaskStatus } from "#kernel/contracts/tasks";
import { runText } from "./text.ts";

export const OWNER = "task";

const OUTCOMES: Partial<Record<TaskStatus, RunOutcome["status"]>> = {
  done: "done",
  waiting: "paused",
  stopped: "paused",
  interrupted: "cancelled",
};

function outcomeOf(run: TaskRun): RunOutcome {
  return {
    status: OUTCOMES[run.status] ?? "failed",
    error: run.error,
    report: { text: runText(run, true), json: run },
  };
}

export function taskOwner(own: Tasks, workspace: Workspace, host: Host): RunOwner {
  /** A task's checkout may be open as a folder of its own, and the task belongs to the folder that it came from. */
  async function inOrigin<Result>(work: (tasks: Tasks) => Promise<Result>): Promise<Result> {
    const origin = await host.openWorkspace(workspace.configRoot, { flags: workspace.flags });
    try {
      return await work(await origin.get(TASKS));
    } finally {
      await origin.dispose();
    }
  }

  return async (thread, intent) => {
    const runOf = async (tasks: Tasks): Promise<TaskRun | undefined> =>
      (await tasks.history()).find((run) => run.thread === thread.id);
    const here = await runOf(own);
    const run = here ?? (workspace.configRoot === workspace.root ? undefined : await inOrigin(runOf));
    if (!run || run.review || run.status === "done") return undefined;
    return async (options) => {
      const goOn = (tasks: Tasks): Promise<TaskRun> => tasks.continue(run.id, { ...options, intent });
      return outcomeOf(await (here ? goOn(own) : inOrigin(goOn)));
    };
  };
}
