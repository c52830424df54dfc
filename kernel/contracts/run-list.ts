import type { Workspace, WorkspaceOptions } from "./kernel.ts";
import type { Problem } from "./problems.ts";
import type { Token, Undo } from "./tokens.ts";

/** `review`, `failed` and `unfinished` are for runs that ended while nobody was watching, until the user has seen them. */
export type RunStatus = "running" | "waiting" | "review" | "failed" | "unfinished";

/** The `where` of a run in the background. */
export const IN_WORKER = "a background worker";

export interface ListedRun {
  /** The thread's. A task's run that has no thread, as when its setup failed, has the id `task.run`. */
  id: string;
  name: string;
  /** The user's folder. A run in a checkout of its own has the folder that the checkout was made from. */
  folder: string;
  /** The branch of its own checkout, if it has one. */
  branch?: string;
  /** The name of that checkout, for `Worktrees` in `folder`. */
  worktree?: string;
  status: RunStatus;
  /** What it is doing or waiting for, or how it ended, in one line. */
  step: string;
  /** Which process has it now, such as "a terminal". */
  where?: string;
  startedAt: number;
  /** Absent while it runs. For a run that waits, the time since which it has waited. */
  endedAt?: number;
  /** In US dollars, if it is known. */
  cost?: number;
  /** For a task's run, which its folder's inbox has under the id `run`. */
  task?: { name: string; run: string };
}

/** The runs of all folders that are at work or need the user. */
export interface RunList {
  /** Those that wait come first. */
  list(): Promise<ListedRun[]>;
  /** Calls `listener` soon after the list may have changed. It uses no timer while nothing happens. */
  watch(listener: () => void): Undo;
  /**
   * Takes a run that no process is working on off the list, until it runs again. A task's run stays until it leaves the
   * inbox, and a checkout's until its work is merged or removed.
   */
  dismiss(id: string): Promise<void>;
  /** Opens the workspace in which any thread of this home is continued: for a task's, the task's folder. The caller disposes it. */
  openWorkspaceOf(id: string, options?: WorkspaceOptions): Promise<Workspace>;
}

declare module "./commands.ts" {
  interface CommandJson {
    runs: { items: ListedRun[]; problems: Problem[] };
  }
}

/** A service of the host, so it needs no open folder. */
export const RUN_LIST: Token<RunList> = "run-list";
