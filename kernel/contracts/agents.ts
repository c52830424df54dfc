import type { Agent as AgentFile, AgentRule } from "./generated/agent.ts";
import type { Source } from "./kernel.ts";
import type { Problem } from "./problems.ts";
import type { Point, Token } from "./tokens.ts";

export type { AgentFile, AgentRule };

/** An agent's file, merged with the agent that it extends. */
export interface Agent extends AgentFile {
  name: string;
  prompt: string;
  /** The agent that it extends, whose limits also apply. */
  base?: Agent;
}

export interface AgentListing extends Agent {
  source: Source;
  path: string;
}

export interface Agents {
  /** Fails with `config.unknown-agent`, or with the problem of the agent's file. */
  get(name: string): Promise<Agent>;
  /** The usable agents, and the problems of the others. */
  list(): Promise<{ items: AgentListing[]; problems: Problem[] }>;
}

/** A session is in plan mode while this is its agent. */
export const PLAN_AGENT = "plan";

export const AGENTS: Token<Agents> = "agents";
export const AGENT_FILES: Point<AgentFile> = "agents";
