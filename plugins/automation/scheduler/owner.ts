// Continues a task's run when another client answers, resumes or adds to its thread.
import { inject, injectable } from "#kernel/api";
import type { RunOutcome } from "#kernel/contracts/events";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { RunOwner } from "#kernel/contracts/sessions";
import { type TaskRun, TASKS, type Tasks, type TaskStatus } from "#kernel/contracts/tasks";
import { runActions } from "./actions.ts";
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
    report: { text: runText(run, true), json: run, actions: runActions(run) },
  };
}

@injectable()
export class TaskOwner {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  /** `own` is this workspace's tasks. */
  async claim(own: Tasks, ...[thread, intent]: Parameters<RunOwner>): ReturnType<RunOwner> {
    const { root, configRoot } = this.workspace;
    const runOf = async (tasks: Tasks): Promise<TaskRun | undefined> =>
      (await tasks.history()).find((run) => run.thread === thread.id);
    const here = await runOf(own);
    const run = here ?? (configRoot === root ? undefined : await this.inOrigin(runOf));
    if (!run || run.review || run.status === "done") return undefined;
    return async (options) => {
      const resume = (tasks: Tasks): Promise<TaskRun> => tasks.continue(run.id, { ...options, intent });
      return outcomeOf(await (here ? resume(own) : this.inOrigin(resume)));
    };
  }

  /** A task's checkout may be open as a folder of its own, and the task belongs to the folder that it came from. */
  private async inOrigin<Result>(work: (tasks: Tasks) => Promise<Result>): Promise<Result> {
    const origin = await this.host.openWorkspace(this.workspace.configRoot, { flags: this.workspace.flags });
    try {
      return await work(await origin.get(TASKS));
    } finally {
      await origin.dispose();
    }
  }
}
