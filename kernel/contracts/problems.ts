/** Something wrong with a file or plugin. `message` names the cause and, where there is one, the next step. */
export interface Problem {
  path: string;
  line?: number;
  message: string;
  severity: "error" | "warning";
  plugin?: string;
}

/** An error as the log stores it and front ends draw it. */
export interface ErrorRecord {
  /** For programs. Codes under `usage.` and `config.` give exit status 2. */
  code: string;
  problem: string;
  next?: string;
  /** A command that carries out `next`, for front ends that can offer a button. */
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
