// The messages between the process that holds a thread and those that follow it.
import type { LiveEvent } from "#kernel/contracts/events";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Intent, SessionState } from "#kernel/contracts/sessions";
import type { SettingOverrides } from "#kernel/contracts/settings";

export type Waiting = Pick<SessionState, "approval" | "question">;

/** Logged events are not sent. `logLength` says how far the follower may read the log, which keeps both kinds in order. */
export type FromHolder = { logLength?: number } & (
  | { type: "joined"; streamed: LiveEvent[] }
  | { type: "logged" }
  | { type: "live"; event: LiveEvent }
  | ({ type: "waiting" } & Waiting)
  | { type: "settings"; values: SettingOverrides }
  /** The holder is working on the intent, and will reply. */
  | { type: "received"; id: string }
  | { type: "reply"; id: string; error?: ErrorRecord }
);

export type FromFollower =
  /** The sender's `flags` can only tighten the run. After `expiresAt`, the sender tells its user that nothing was sent. */
  | { type: "intent"; id: string; intent: Intent; flags: SettingOverrides; expiresAt: number }
  | { type: "choose"; values: SettingOverrides };
