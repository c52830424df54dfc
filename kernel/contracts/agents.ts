import type { Agent } from "./generated/agent.ts";
import type { Point, Token } from "./tokens.ts";

export type { Agent };

export interface Agents {
  /** Fails with `config.unknown-agent`, or with the problem of the agent's file. */
  get(name: string): Promise<Agent>;
}

export const AGENTS: Token<Agents> = "agents";
export const AGENT_FILES: Point<Agent> = "agents";
