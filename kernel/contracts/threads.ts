import type { EventOf, NewEvent, RunOwnerRef, ThreadEvent } from "./events.ts";
import type { Problem } from "./problems.ts";
import type { Token, Undo } from "./tokens.ts";

/** The log's first line. */
export interface ThreadHeader {
  type: "thread";
  version: number;
  id: string;
  /** The log has the folder where the thread began. In `Thread.header`, it is the folder where the thread is now. */
  workspace: string;
  createdAt: number;
  /** For a subagent's thread, the thread that started it. */
  parent?: string;
}

/** The user's labels for a thread. They are kept beside the log, so they can change while the thread runs. */
export interface ThreadLabels {
  name?: string;
  pinned?: boolean;
  archived?: boolean;
  /** The number of the last `run-start` whose result the user has seen. */
  seenRun?: number;
}

/** `waiting` is for an approval or an answer; `unfinished` was stopped, paused at a limit, or cut off by a crash. */
export type ThreadStatus = "running" | "waiting" | "failed" | "unfinished" | "done";

export interface ThreadSummary extends ThreadLabels {
  id: string;
  /** As the user named it, else the start of its first prompt. */
  name: string;
  path: string;
  updatedAt: number;
  status: ThreadStatus;
  /** In a search, the words around the first match. */
  excerpt?: string;
}

/** A folder that has threads, and is no longer at its path. */
export interface MissingFolder {
  path: string;
  updatedAt: number;
}

/** What a list of runs shows of a thread's last turn. A turn that paused or moved and then went on counts as one. */
export interface LastRun {
  id: string;
  name: string;
  /** The folder that the thread works in. */
  root: string;
  status: ThreadStatus;
  /** What it is doing or waiting for, or how it ended, in one line. */
  step: string;
  /** Who is writing the thread, while it runs or waits there. */
  where?: string;
  startedAt: number;
  /** The time of its last event. */
  updatedAt: number;
  cost?: number;
  owner?: RunOwnerRef;
}

/** The threads of all folders. */
export interface HomeThreads {
  /**
   * The runs that are at work, wait for the user, or ended in a worker and have not been dismissed. Subagents' are
   * left out. It reads only the logs that have changed.
   */
  openRuns(): LastRun[];
  /** Undefined if the thread is unknown or has had no run. */
  lastRun(id: string): LastRun | undefined;
  /** The last run of a folder's newest thread that is not archived. */
  latestIn(root: string): LastRun | undefined;
  /** The folder that a thread works in. For a worktree's thread, `originKey` is the key of the original folder. */
  locate(id: string): { root: string; originKey?: string } | undefined;
  /** The folder with this `Workspace.key`, if it has threads. */
  rootOfKey(key: string): string | undefined;
  dismiss(id: string): Promise<void>;
  /** The folders whose own files change when `openRuns` does, apart from runs that start in a folder long unused. */
  watchedFolders(): string[];
}

export interface Thread {
  readonly id: string;
  readonly header: ThreadHeader;
  /** The log, which exists from the first append. */
  readonly path: string;
  /** Where large outputs and images are kept. File tools may read from it. */
  readonly blobFolder: string;
  /** Every event, in order. */
  readonly events: readonly ThreadEvent[];
  /** The events that no rewind has left behind. */
  readonly activeEvents: readonly ThreadEvent[];
  /** Lines that could not be read. They stay in the file. */
  readonly problems: readonly Problem[];
  /** The bytes of the log that have been read or written. */
  readonly length?: number;
  /** Reads what other processes have appended, up to that `length` if it is given, and tells the listeners. */
  refresh(length?: number): void;
  /** Calls `listener` when any process changes the `log` or its lock, or does something `other`, such as renaming or deleting it. */
  watch?(listener: (what: "log" | "other") => void): Undo;
  onEvent(listener: (event: ThreadEvent) => void): Undo;
  /** Who is writing it now, such as "a terminal". */
  writtenBy(): string | undefined;
  /** Takes the writer's lock and repairs the log. Fails with `thread.busy`, which says who holds the lock. */
  lock(): Promise<ThreadWriter>;
}

export interface ThreadWriter {
  /** The event is in the file when this returns. */
  append<Event extends NewEvent>(event: Event): EventOf<Event["type"]>;
  /** Stores bytes in `blobFolder` and returns the file's name. */
  saveBlob(content: Uint8Array | string, extension: string): string;
  release(): void;
}

export interface Threads {
  create(options?: { parent?: string }): Thread;
  open(id: string): Thread;
  /** The thread of this folder that was written last. */
  latest(): Thread | undefined;
  /** Pinned first, then newest first, without subagents' threads. It lists the archived ones or the others. */
  list(limit?: number, options?: { archived?: boolean }): ThreadSummary[];
  /** Every log of this folder, subagents' and archived ones too, in no order. It reads none of them. */
  logs(): Pick<ThreadSummary, "id" | "path" | "updatedAt">[];
  /** The same for the worktrees that were made from this folder, as for tasks, even those since removed. */
  worktreeLogs(): ReturnType<Threads["logs"]>;
  /** Whether any folder of this home has a thread. */
  existInHome(): boolean;
  inHome?(): Promise<HomeThreads>;
  summary(id: string): ThreadSummary;
  /** The threads, archived or not, whose name or messages contain every word of `query`. */
  search(query: string, limit?: number): Promise<ThreadSummary[]>;
  /** Changes the labels given. An empty name goes back to the first prompt. */
  label(id: string, labels: ThreadLabels): Promise<void>;
  /** A new thread with a copy of the events up to `through`, by default all. */
  fork(id: string, through?: number): Promise<Thread>;
  /** Newest first. A move that SleepyCode can recognise needs no adopting: the threads follow by themselves. */
  missingFolders?(): Promise<MissingFolder[]>;
  /** Moves one thread, or all that were stored for a folder's path, to this folder. Returns their ids. */
  adopt?(source: { thread: string } | { folder: string }): Promise<string[]>;
  /** Removes it permanently, with its subagents' threads. Fails with `thread.busy` while it runs. */
  delete(id: string): Promise<void>;
}

export const THREADS: Token<Threads> = "threads";
