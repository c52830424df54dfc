import { SleepyError, spelledOut } from "#kernel/api";
import { callCommand } from "#kernel/contracts/call-command";
import { NO_DIALOGS } from "#kernel/contracts/commands";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { RunList } from "#kernel/contracts/run-list";
import { TASKS } from "#kernel/contracts/tasks";
import type { TaskResult } from "../protocol.ts";
import { badRequest, notFound } from "../server/http.ts";

/** The page has asked the user already. */
const CONFIRMED = { ...NO_DIALOGS, confirm: async () => true };

async function perform(words: [string, ...string[]], workspace: Workspace): Promise<{ text?: string }> {
  const { signal } = new AbortController();
  const result = await callCommand(words, { workspace, signal, dialogs: CONFIRMED, session: async () => undefined });
  return { text: result?.text };
}

/** The tasks' runs of all folders. Each is named by its id in the list of runs. */
export class Inbox {
  constructor(
    private readonly host: Host,
    private readonly runs: RunList,
  ) {}

  read(id: string): Promise<TaskResult> {
    return this.withRun(id, async (run, workspace) => {
      const tasks = await workspace.get(TASKS);
      const diff = await tasks.diff(run);
      const { name, thread, summary, error, check, branch, offBranch, task, review, approval } = await tasks.find(run);
      return {
        name,
        thread,
        summary,
        error,
        check,
        branch,
        offBranch,
        checkCommand: task?.check,
        diff: { ...diff, patch: spelledOut(diff.patch) },
        canMerge: Boolean(branch && diff.commit && !review && !approval && (diff.files.length || offBranch)),
      };
    });
  }

  /** `commit` is the one whose diff the page shows. If the run has gone on since, nothing is merged. */
  merge(id: string, commit: unknown): Promise<{ text?: string }> {
    if (typeof commit !== "string" || !/^[\da-f]{40,64}$/.test(commit))
      throw badRequest('The request needs the "commit" whose diff was shown.');
    return this.withRun(id, (run, workspace) => perform(["tasks merge", run, `--commit=${commit}`], workspace));
  }

  discard(id: string): Promise<{ text?: string }> {
    return this.withRun(id, (run, workspace) => perform(["tasks discard", run], workspace));
  }

  private async withRun<Result>(
    id: string,
    work: (run: string, workspace: Workspace) => Promise<Result>,
  ): Promise<Result> {
    const listed = (await this.runs.list()).find((each) => each.id === id);
    if (!listed?.task) throw notFound("This run is no longer in the inbox.");
    if (listed.status === "running")
      throw new SleepyError({
        code: "tasks.busy",
        problem: `The task is still at work: ${listed.step}`,
        next: "Load it again when it has finished.",
      });
    const workspace = await this.host.openWorkspace(listed.folder);
    try {
      return await work(listed.task.run, workspace);
    } finally {
      await workspace.dispose();
    }
  }
}
