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

/** What a tool lets an agent do. */
export type ToolKind = "read" | "edit" | "run" | "web" | "other";

export interface AgentTool {
  /** `mcp__*` stands for the tools of all MCP servers. */
  name: string;
  description: string;
  kind: ToolKind;
  /** Why the agent does not get it, whatever its own lists say. */
  blocked?: string;
}

/** What an agent can really do, after the agents that it extends and the user's settings. */
export interface AgentRights {
  /** It can change nothing, and run nothing. */
  isReadOnly: boolean;
  /** One sentence for each kind of right. */
  rights: { text: string; state: "yes" | "limited" | "no" }[];
  tools: AgentTool[];
}

export interface AgentTemplate {
  name: string;
  title: string;
  file: AgentFile;
}

export interface Agents {
  /** Fails with `config.unknown-agent`, or with the problem of the agent's file. */
  get(name: string): Promise<Agent>;
  /** The usable agents, and the problems of the others. */
  list(): Promise<{ items: AgentListing[]; problems: Problem[] }>;
  /** For an agent by its name, or for a file that need not be saved. Fails if the file could not be loaded. */
  rightsOf?(agent: string | AgentFile): Promise<AgentRights>;
  templates?(): Promise<AgentTemplate[]>;
}

/** A session is in plan mode while this is its agent. */
export const PLAN_AGENT = "plan";

export const AGENTS: Token<Agents> = "agents";
export const AGENT_FILES: Point<AgentFile> = "agents";
