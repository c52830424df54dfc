import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";
import type { Risk, ToolStatus } from "./tools.ts";

/** `waiting` for approval; `started` has no result yet, because it is running or its process died. */
export type AuditOutcome = ToolStatus | "waiting" | "started";

export interface AuditEntry {
  /** In epoch milliseconds. */
  at: number;
  thread: string;
  agent?: string;
  callId: string;
  tool: string;
  title: string;
  /** Absent for a call that failed before it was judged. */
  risk?: Risk;
  /** Who or what allowed or refused it: `user`, `mode:open`, `rule:trustedCommands`, `sandbox`, `hook:NAME`. */
  by?: string;
  outcome: AuditOutcome;
  durationMs?: number;
  /** The whole text, for a call that runs commands. */
  command?: string;
  /** The note that the user added to an approval or a rejection. */
  note?: string;
}

export interface AuditFilter {
  /** Includes the threads of its subagents. The default is all of this folder's threads. */
  thread?: string;
  /** `*` matches any text, here and in `by`. */
  tool?: string;
  by?: string;
  /** This risk and above. */
  risk?: Risk;
  outcome?: AuditOutcome;
  since?: number;
  /** The maximum number of entries, newest first. */
  limit?: number;
}

/** Every tool call, read from the thread logs; a rewind hides none. */
export interface Audit {
  /** Newest first. */
  list(filter?: AuditFilter): { items: AuditEntry[]; problems: Problem[] };
}

export const AUDIT: Token<Audit> = "audit";
