import type { EventOf, NewEvent, ThreadEvent } from "./events.ts";
import type { Problem } from "./problems.ts";
import type { Token, Undo } from "./tokens.ts";

/** The log's first line. */
export interface ThreadHeader {
  type: "thread";
  version: number;
  id: string;
  workspace: string;
  createdAt: number;
  /** For a subagent's thread, the thread that started it. */
  parent?: string;
}

export interface ThreadSummary {
  id: string;
  /** The start of its first prompt. */
  name: string;
  path: string;
  updatedAt: number;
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
  /** Reads what other processes have appended, and tells the listeners. */
  refresh(): void;
  onEvent(listener: (event: ThreadEvent) => void): Undo;
  /** Takes the writer's lock and repairs the log. Fails with `thread.busy`, naming the holder. */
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
  /** Newest first, without subagents' threads. */
  list(limit?: number): ThreadSummary[];
}

export const THREADS: Token<Threads> = "threads";
