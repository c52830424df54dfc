import type { Agent } from "#kernel/contracts/agents";

/** One item of a `spawn_subagents` call. */
export interface Task {
  index: number;
  agent: Agent;
  prompt: string;
  /** The subagent works in its own worktree. */
  isolated: boolean;
}
