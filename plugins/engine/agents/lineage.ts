import type { Agent } from "#kernel/contracts/agents";
import type { Run } from "#kernel/contracts/runs";

const withBases = (agent: Agent | undefined): Agent[] => (agent ? [agent, ...withBases(agent.base)] : []);

/** Every agent whose limits bind a run, with those that they extend. */
export function limitsOn(run: Run | undefined): Agent[] {
  return run?.limitedBy.flatMap(withBases) ?? [];
}
