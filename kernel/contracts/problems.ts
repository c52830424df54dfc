/**
 * A command that the user may want to run next. Messages never name a command themselves, because each client shows
 * it differently: `sleepycode trust` in a shell, `/trust` in a chat, and a button in VS Code.
 */
export interface Action {
  /** A few words that fit on a button, such as `Trust this folder`. */
  label: string;
  /** The command's name and arguments, one word each, such as `["login", "local"]`. */
  command: string[];
}

/** Something wrong with a file or plugin. `message` gives the cause and, where there is one, the next step. */
export interface Problem {
  path: string;
  line?: number;
  message: string;
  severity: "error" | "warning";
  plugin?: string;
  actions?: Action[];
}

/** An error as the log stores it and front ends draw it. */
export interface ErrorRecord {
  /** For programs. Codes under `usage.` and `config.` give exit status 2. */
  code: string;
  problem: string;
  next?: string;
  /** Commands that fix the problem, the best one first. */
  actions?: Action[];
  /** The first action's command as one line. An error that has only this is treated as having that one action. */
  command?: string;
  /** Figures for programs, which depend on `code`. */
  details?: Record<string, unknown>;
}

export type JsonSchema = Record<string, unknown>;

export interface Violation {
  /** Keys from the root to the offending value. */
  at: string[];
  message: string;
  /** For an unknown key, the known key that was probably meant. */
  suggestion?: string;
}
