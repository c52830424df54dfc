import type { Intent, PauseOptions, Session } from "./sessions.ts";
import type { Token } from "./tokens.ts";

/** Hands runs to worker processes. The session must be one of this workspace. */
export interface Background {
  /**
   * Gives the intent to the thread's run wherever that is, or else to a new worker. It settles when the intent has taken
   * effect, and rejects as `Session.send` does. Returns the thread's id, which is a new one if the thread was empty.
   */
  send(session: Session, intent: Intent, id?: string): Promise<string>;
  /**
   * Moves this process's run, or an unfinished one, to a worker. False if nothing was left to do. If the worker cannot
   * have the run, as with a model that only the editor provides, it rejects and the run goes on here.
   */
  move(session: Session, options?: PauseOptions): Promise<boolean>;
}

export const BACKGROUND: Token<Background> = "background";
