// What the server and the page send each other, besides the chat's own messages.
import type { ToPage } from "#kernel/contracts/chat";
import type { ListedRun } from "#kernel/contracts/run-list";
import type { Intent } from "#kernel/contracts/sessions";
import type { TaskRun } from "#kernel/contracts/tasks";
import type { WorktreeDiff } from "#kernel/contracts/worktrees";

/** A stream that has nothing to say sends an empty line this often, so that the page can tell it from a dead one. */
export const HEARTBEAT_MS = 25_000;

/** A stream starts with all that there is to show, so a page that connects again needs nothing from before. */
export type StreamMessage = ToPage | { type: "runs"; items: ListedRun[] };

export interface SentIntent {
  /** The page sends it again until the server answers, and it is applied once. */
  id: string;
  intent: Intent;
  /** The last event of the thread that the page had when the user acted. */
  seen?: number;
}

/** A task's run in the inbox. */
export interface TaskResult extends Pick<
  TaskRun,
  "name" | "thread" | "summary" | "error" | "check" | "branch" | "offBranch"
> {
  checkCommand?: string;
  diff: WorktreeDiff;
  canMerge: boolean;
}
