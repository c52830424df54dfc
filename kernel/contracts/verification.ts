import type { Ordered } from "./generated/ordered.ts";
import type { Run } from "./runs.ts";
import type { Point } from "./tokens.ts";

export interface Diagnostic {
  /** Absolute. */
  path?: string;
  line?: number;
  message: string;
}

/** A source of problems that needs no approval, such as an editor or a language server. Only the new ones are reported. */
export interface Checker {
  /** What is wrong before a file's first edit in a run. The edit waits for it, so it returns only what is known already. */
  before(path: string, run: Run): Diagnostic[] | Promise<Diagnostic[]>;
  /**
   * Called before the run's first command. A checker that has it is also given the files that commands and subagents
   * changed, moved or deleted. `before` is not called for those, so it must leave out their old problems itself.
   */
  beforeCommand?(run: Run): void | Promise<void>;
  /** What is wrong once the model has finished changing `paths`. `originals` has their content before the turn, under an old name too. */
  after(
    paths: string[],
    run: Run,
    signal: AbortSignal,
    originals?: ReadonlyMap<string, Buffer | undefined>,
  ): Promise<Diagnostic[]>;
}

export const CHECKERS: Point<Ordered, Checker> = "checkers";
