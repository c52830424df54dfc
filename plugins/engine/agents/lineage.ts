import type { Agent } from "#kernel/contracts/agents";
import type { Run } from "#kernel/contracts/runs";

export const withBases = (agent: Agent | undefined): Agent[] => (agent ? [agent, ...withBases(agent.base)] : []);

/** Every agent whose limits apply to a run, including the agents that they extend. */
export function limitsOn(run: Run | undefined): Agent[] {
  return run?.limitedBy.flatMap(withBases) ?? [];
}
