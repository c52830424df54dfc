// The message of the commit that keeps a run's work.
import { COMMIT_MESSAGES } from "#kernel/contracts/commit-messages";
import type { GitDiff } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";
import type { TaskRun } from "#kernel/contracts/tasks";

const UNFINISHED = " (unfinished)";

/** Asks the run's model for a message. Undefined if it gives none. */
export type Drafter = (diff: GitDiff) => Promise<string | undefined>;

/** Without the id, two runs could make the very same commit, and the later one would seem to have made none. */
const trailerOf = ({ id }: TaskRun): string => `Task-Run: ${id}`;

export function isUnfinishedCommit(message: string, run: TaskRun): boolean {
  const [subject = "", ...body] = message.split("\n");
  return subject === run.name + UNFINISHED || (subject.endsWith(UNFINISHED) && body.includes(trailerOf(run)));
}

export async function commitMessage(
  run: TaskRun,
  diff: GitDiff,
  workspace: Workspace,
  draft?: Drafter,
): Promise<string> {
  const plain = async (): Promise<string> =>
    [(await workspace.find(COMMIT_MESSAGES))?.describe(diff) ?? run.name, run.summary].filter(Boolean).join("\n\n");
  const [subject = "", ...body] = ((await draft?.(diff)) ?? (await plain())).split("\n");
  const mark = run.status === "done" || subject.endsWith(UNFINISHED) ? "" : UNFINISHED;
  return [subject + mark, ...body, "", trailerOf(run)].join("\n");
}
