import type { Workspace } from "./kernel.ts";
import type { ErrorRecord } from "./problems.ts";
import type { SettingOverrides } from "./settings.ts";
import type { Intent, PauseOptions, Session, SessionOptions } from "./sessions.ts";
import type { Token } from "./tokens.ts";

export interface MoveOptions extends PauseOptions {
  /** For the session of a run's owner: settles when the owner has recorded the pause, so that a worker can continue. */
  recorded?: Promise<unknown>;
}

/** Hands runs to worker processes. The session must be one of this workspace. */
export interface Background {
  /**
   * Gives the intent to the thread's run wherever that is, or else to a new worker. It settles when the intent has taken
   * effect, and rejects as `Session.send` does. Returns the thread's id, which is a new one if the thread was empty.
   */
  send(session: Session, intent: Intent, id?: string, options?: Pick<SessionOptions, "keepsTerms">): Promise<string>;
  /**
   * Moves this process's run, or an unfinished one, to a worker. False if nothing was left to do. If the worker cannot
   * have the run, as with a model that only the editor provides, it rejects and the run goes on here.
   */
  move(session: Session, options?: MoveOptions): Promise<boolean>;
  /** A move of this session's run has been asked for, and has not finished. */
  isMoving?(session: Session): boolean;
}

/** The one line that a worker reads from its standard input. It begins when that input ends, however the sender ends. */
export interface WorkerJob extends Pick<Workspace, "root" | "configRoot" | "flags" | "untrustedSettings"> {
  /** Absent for a new thread. */
  thread?: string;
  overrides: SettingOverrides;
  /** The sender's `Policy.allowedForNow`. */
  allowed: string[];
  /** The keys that only the sender can read, by name. They stay in the worker's memory. */
  keys: Record<string, string>;
  /** Absent when the worker takes over the sender's run. */
  intent?: Intent;
  id?: string;
  keepsTerms?: boolean;
  /** What the model is told when the run was begun elsewhere. */
  reminder?: string;
}

/** A worker says that it is `ready`, and then that it has `accepted` the job. An error replaces either. */
export type WorkerReport =
  | { type: "ready" }
  | { type: "accepted"; thread: string }
  | { type: "error"; error: ErrorRecord };

export interface Worker {
  /** Settles when the work is done. */
  run(job: WorkerJob, link: { begun: Promise<unknown>; report(message: WorkerReport): void }): Promise<void>;
}

export const WORKER: Token<Worker> = "worker";
export const BACKGROUND: Token<Background> = "background";
