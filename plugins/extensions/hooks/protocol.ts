import type { Hook } from "#kernel/contracts/hooks";
import type { Action } from "#kernel/contracts/problems";
import type { Run } from "#kernel/contracts/runs";
import type { ScriptResult } from "#kernel/contracts/shell";

/** What a hook is told. A SleepyCode hook gets exactly this on standard input. */
export interface HookInput {
  event: Hook["on"];
  workspace: string;
  thread: string;
  agent: string;
  tool?: string;
  /** When `tool` is only a part of the call, such as one file of a patch: the tools that it is a part of. */
  partOf?: string[];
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

export interface HookResponse {
  action?: Hook["action"];
  message?: string;
  /** For the model. */
  context?: string;
  /** Ends the run, where `block` would only refuse the call. */
  stop?: boolean;
  /** What the user can run when the hook itself could not be run. */
  actions?: Action[];
}

/** One way of talking to a hook's command. */
export interface Protocol {
  /** Undefined when the hook is not for this event. */
  request(hook: Hook, hookInput: HookInput, run: Run): { input: object; env: Record<string, string> } | undefined;
  read(result: ScriptResult, hookInput: HookInput, hook: Hook): HookResponse;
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
    ? "The hook timed out."
    : clipped([stderr.trim(), stdout.trim()].join("\n")) || `The hook exited with code ${exitCode ?? "unknown"}.`;
}
