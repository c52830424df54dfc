import type { Hook } from "#kernel/contracts/hooks";
import type { Run } from "#kernel/contracts/runs";
import type { ScriptResult } from "#kernel/contracts/shell";

/** What a hook is told. One of ours gets exactly this on standard input. */
export interface Moment {
  event: Hook["on"];
  workspace: string;
  thread: string;
  agent: string;
  tool?: string;
  callId?: string;
  input?: Record<string, unknown>;
  /** The files that the call reads or changes, from the workspace root. */
  paths?: string[];
  /** What the call runs, also where its input does not say, as for git_push. */
  command?: string;
  result?: { text: string; failed: boolean };
  prompt?: string;
  /** At before-finish: a hook has sent the model back to work before. */
  repeated?: boolean;
  /** At run-end, how it ended; at before-compact, why it compacts. */
  status?: string;
}

export interface Say {
  action?: Hook["action"];
  message?: string;
  /** For the model. */
  context?: string;
  /** Ends the run, where `block` would only refuse the call. */
  stop?: boolean;
}

/** One way of talking to a hook's command. */
export interface Protocol {
  /** Undefined when the hook is not for this moment. */
  request(hook: Hook, moment: Moment, run: Run): { input: object; env: Record<string, string> } | undefined;
  read(result: ScriptResult, moment: Moment, hook: Hook): Say;
}

const MAX_CHARS = 10_000;

const clipped = (text: string): string => text.trim().slice(-MAX_CHARS);

/** Undefined unless the whole output is one JSON object. */
export function objectIn(output: string): Record<string, unknown> | undefined {
  try {
    return output.trimStart().startsWith("{") ? (JSON.parse(output) as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

export const textOf = (value: unknown): string | undefined =>
  (typeof value === "string" && clipped(value)) || undefined;

export function failureOf({ timedOut, exitCode, stdout, stderr }: ScriptResult): string {
  return timedOut
    ? "It timed out."
    : clipped([stderr.trim(), stdout.trim()].join("\n")) || `It ended with status ${exitCode ?? "unknown"}.`;
}
