import type { RunOutcome } from "./events.ts";

declare module "./events.ts" {
  interface EventData {
    /** The task at `index` of a `spawn_subagents` call has a thread. With `worktree`, that thread is the worktree's. */
    subagent: {
      callId: string;
      index: number;
      agent: string;
      color?: string;
      thread: string;
      worktree?: { name: string; folder: string };
    };
    "subagent-end": { callId: string; index: number; status: RunOutcome["status"]; text: string };
  }
}
