import type { Finding } from "./commands.ts";
import type { TaskData } from "./generated/task.ts";
import type { Source } from "./kernel.ts";
import type { LockHolder } from "./locks.ts";
import type { Action, ErrorRecord, Problem } from "./problems.ts";
import type { Intent, PauseOptions, Session } from "./sessions.ts";
import type { Point, Token, Undo } from "./tokens.ts";
import type { ApprovalRequest, Decision } from "./tools.ts";
import type { ComparedFiles, OffBranchWork, WorktreeDiff } from "./worktrees.ts";

export type { TaskData };

export interface Task extends TaskData {
  name: string;
  source: Source;
  path: string;
  /** In words. */
  schedule: string;
  /** Its next three times, in ISO 8601. */
  next: string[];
  /** Why it does not run by itself. */
  paused?: string;
}

/** A task file that gives no task, because it has a mistake or waits for the user's trust. */
export interface UnusableTask {
  name: string;
  path: string;
  isUntrusted: boolean;
  problems: Problem[];
}

/** What a task with some values would do, in words for the user. */
export interface TaskPreview {
  /** Absent if it has a mistake. `next` has its next three times, as the clocks of `timezone` show them. */
  schedule?: { words: string; timezone: string; next: string[] };
  /** What a run may do without asking, a sentence for each point. */
  grants: string[];
  budget: string;
  /** What the schema cannot find: a message for each key that is wrong. */
  mistakes: Record<string, string>;
}

/** A common job, with this project's own commands. */
export interface TaskTemplate {
  id: string;
  title: string;
  description: string;
  /** A codicon. */
  icon: string;
  /** One that no task has. */
  name: string;
  /** The blank template has no prompt. */
  values: Partial<TaskData>;
}

export interface TestStep extends Omit<Finding, "data"> {
  /** The end of what a failed command printed. */
  output?: string;
}

/** The result of trying a task without a model. Its status is the worst of its steps. */
export interface TaskTest {
  name: string;
  status: "ok" | "warning" | "error";
  summary: string;
  steps: TestStep[];
}

/** What starts this folder's tasks when they are due. */
export interface Scheduling {
  /** `off` in the settings; a `daemon`; a recent `tick`; only editor windows or other programs that are `open`; or `nothing`. */
  by: "off" | "daemon" | "tick" | "open" | "nothing";
  /** The live processes that serve this folder. */
  servers: LockHolder[];
  isServiceInstalled: boolean;
  text: string;
  /** What makes the tasks run while SleepyCode is closed, if they would not. */
  actions: Action[];
}

/** `waiting` for an approval; `stopped` at a limit; `interrupted` by the end of its process; `skipped` by `when` or an overlap. */
export type TaskStatus = "running" | "done" | "failed" | "waiting" | "stopped" | "interrupted" | "skipped" | "missed";

/** One occurrence, or a series of them that did not run. Times are in epoch milliseconds. */
export interface TaskRun {
  id: string;
  /** The task's name. */
  name: string;
  status: TaskStatus;
  /** Its time in the schedule; absent when it was started by hand. */
  slot?: number;
  /** For a series, how many times it covers (at most 1,000 are counted), up to `slot`. */
  count?: number;
  startedAt: number;
  endedAt?: number;
  /** The task as it was then, which a continued run keeps to. */
  task?: TaskData;
  thread?: string;
  /** It works in the user's own folder, and has no branch. */
  inFolder?: boolean;
  /** Present for as long as they exist. */
  worktree?: string;
  branch?: string;
  /** The commit that `files` describes. A merge refuses any other. */
  commit?: string;
  /** The agent's work that is not on the branch. It is kept in `folder`. */
  offBranch?: OffBranchWork & { folder: string };
  /** The folder that contains the other ignored files that the agent wrote, once the run's own folder has been removed. */
  buildOutput?: string;
  /** The ignored files that its merge copied to the workspace. */
  copied?: string[];
  /** Its diff has been shown. */
  shown?: boolean;
  /** The agent's last message, or why it did not run. */
  summary?: string;
  error?: ErrorRecord;
  files?: WorktreeDiff["files"];
  check?: { passed: boolean; output: string };
  /** USD, with its subagents; absent when the model's price is unknown. */
  cost?: number;
  /** Part of `cost` is an estimate. */
  isCostEstimated?: boolean;
  steps?: number;
  /** What counts against its limits. Continuing the run starts this again; answering an approval does not. */
  used?: { cost: number; steps: number; milliseconds: number; checks?: number };
  approval?: ApprovalRequest;
  review?: "merged" | "discarded";
}

export interface Inboxes {
  /** With the runs that are in progress. */
  items: { key: string; run: TaskRun }[];
  /** The folders whose own files change when `items` does. */
  watchedFolders: string[];
}

export interface TaskRunOptions {
  signal?: AbortSignal;
  /** Called with a few words for each step. */
  onProgress?: (text: string) => void;
  /** Gets the run's session before anything is sent to it. */
  onSession?: (session: Session) => void;
}

/** The scheduled tasks of one workspace. Any number of processes may serve them at once. */
export interface Tasks {
  list(): Promise<{ items: Task[]; unusable: UnusableTask[]; problems: Problem[] }>;
  /** Also finds a task that is unusable. Fails with `usage.unknown-task`. */
  fileOf(name: string): Promise<{ name: string; path: string }>;
  /** Values that the schema refuses count as not set. */
  preview(values: Partial<TaskData>): Promise<TaskPreview>;
  templates(): Promise<TaskTemplate[]>;
  /** Deletes its file. Its runs are kept. */
  remove(name: string): Promise<void>;
  /** Newest first. */
  history(name?: string): Promise<TaskRun[]>;
  /** The runs that need review or approval. */
  inbox(): Promise<TaskRun[]>;
  /** The inboxes of all folders, each under its `Workspace.key`. It changes nothing, and takes no lock. */
  allInboxes?(): Promise<Inboxes>;
  run(name: string, options?: TaskRunOptions): Promise<TaskRun>;
  /** Does all that a run would, except for the agent's work. It calls no model, and leaves no run or branch. */
  test(name: string, options?: TaskRunOptions): Promise<TaskTest>;
  /** Runs what is due, and returns the records that this made. */
  tick(options?: TaskRunOptions): Promise<TaskRun[]>;
  /** Runs tasks when they are due, until the signal fires. Problems and finished runs go to `onProgress`. */
  serve(options: TaskRunOptions & { signal: AbortSignal }): Promise<void>;
  scheduling(): Promise<Scheduling>;
  /** A function that interrupts the run with this id, if this process is running it. */
  stopperOf?(id: string): (() => void) | undefined;
  /** Moves the runs of this process to workers, because it is closing. One that is setting up or being checked stays. */
  moveRuns?(options: PauseOptions): Promise<void>;
  setPaused(name: string, paused: boolean): Promise<void>;
  /** A run is selected by its id, its thread, or its task (for that task's newest in the inbox, preferring one that `isMeant`). */
  find(run: string, isMeant?: (run: TaskRun) => boolean): Promise<TaskRun>;
  /**
   * Continues from the waiting approval, or else with fresh limits: with a further prompt, or from where it stopped.
   * `callId` identifies the request that `decision` is for. `intent` replaces all three.
   */
  continue(
    run: string,
    options?: TaskRunOptions & { decision?: Decision; callId?: string; prompt?: string; intent?: Intent },
  ): Promise<TaskRun>;
  diff(run: string): Promise<WorktreeDiff>;
  /** Both sides of the files in `diff`. */
  changedFiles(run: string): Promise<ComparedFiles>;
  /** With `commit`, which may be shortened, it refuses if that is not the run's last one. */
  merge(run: string, options?: TaskRunOptions & { commit?: string }): Promise<TaskRun>;
  /** Deletes its worktree and branch, and removes it from the inbox. */
  discard(run: string, options?: TaskRunOptions): Promise<TaskRun>;
  /** Reports this process's changes. To see other processes' changes, watch `folder`. */
  onChange(listener: () => void): Undo;
  readonly folder: string;
}

/** The system service that runs the task daemon. */
export interface BackgroundTasks {
  isInstalled(): boolean;
  /** The model and keys that this process has, and that the service would lack. */
  checkCredentials(): Promise<{ warnings: string[]; actions: Action[] }>;
}

export const BACKGROUND_TASKS: Token<BackgroundTasks> = "background-tasks";
export const TASKS: Token<Tasks> = "tasks";
export const TASK_FILES: Point<TaskData> = "tasks";

declare module "./commands.ts" {
  interface CommandJson {
    "tasks show": TaskRun & { patch: string };
    "tasks test": TaskTest;
  }
}
