import type { ErrorRecord, Problem } from "../contracts/problems.ts";
import { isAction } from "./actions.ts";
import { isRecord } from "./records.ts";

/** An error that names its cause and the next action. Programs branch on `code`. */
export class SleepyError extends Error {
  readonly code: string;
  readonly record: ErrorRecord;

  constructor({ cause, ...record }: ErrorRecord & { cause?: unknown }) {
    super(record.next ? `${record.problem} ${record.next}` : record.problem, { cause });
    this.name = "SleepyError";
    this.code = record.code;
    const command = record.command ?? record.actions?.[0]?.command.join(" ");
    this.record = command ? { ...record, command } : record;
  }
}

/** The mistakes in a form, with a message for each key. */
export function invalidValues(fields: Record<string, string>): SleepyError {
  return new SleepyError({
    code: "usage.invalid-values",
    problem: Object.values(fields).join(" "),
    details: { fields },
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a SleepyError or of one of Node's system errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const FREE_SPACE = "Free some disk space, then try again.";
const DISK_ADVICE: Record<string, string> = {
  ENOSPC: FREE_SPACE,
  EDQUOT: FREE_SPACE,
  EACCES: "Check the permissions of that path.",
  EROFS: "Make that folder writable. If it is the SleepyCode home folder, you can set SLEEPYCODE_HOME to another one.",
};

export function recordOf(error: unknown): ErrorRecord {
  if (error instanceof SleepyError) return error.record;
  const code = codeOf(error) ?? "unexpected";
  // A user's plugin cannot import SleepyError, so it puts `actions` on a plain error.
  const actions = isRecord(error) && Array.isArray(error.actions) ? error.actions.filter(isAction) : [];
  const advice = { ...(DISK_ADVICE[code] && { next: DISK_ADVICE[code] }), ...(actions.length && { actions }) };
  return { code, problem: messageOf(error), ...advice };
}

export function formatProblem({ path, line, message }: Problem): string {
  return `${path}${line ? `:${line}` : ""}: ${message}`;
}

/** Runs a file operation, giving undefined where the file is not there. */
export function ifPresent<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
