import type { Token } from "./tokens.ts";

/** Why a run needs the user, or how it ended. */
export type RunNewsKind = "approval" | "question" | "limit" | "failed" | "finished";

/** What the user's other devices are told about a run. */
export interface RunNews {
  kind: RunNewsKind;
  /** Absent if it failed before it had a thread. */
  thread?: string;
  isTask?: boolean;
  /** The code of the error that failed or paused it. */
  code?: string;
  /** Always sent, so it must have no text from the user, the model or the project. */
  note?: string;
  /** Sent only if the user has turned details on, and then without secrets. Pass them whole: half a secret is hard to find. */
  details: { name: string; text?: string };
}

export interface Notifier {
  /** Shows one of the system's own notifications. Returns the reason if it could not, and never throws. */
  notify(title: string, body: string): Promise<string | undefined>;
  /**
   * Tells the user's ntfy topic and webhook, if they have any. It returns at once, and the workspace does not close before
   * the news is sent. A failure becomes a notice in the thread.
   */
  announce?(news: RunNews): void;
}

declare module "./events.ts" {
  interface EventData {
    /** The user has been told that the approval or question with this `seq` waits, so no other process tells them again. */
    notified: { about: number };
  }
}

export const NOTIFIER: Token<Notifier> = "notifier";
