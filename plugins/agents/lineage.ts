import type { Agent } from "#kernel/contracts/agents";
import type { Run } from "#kernel/contracts/runs";

const withBases = (agent: Agent | undefined): Agent[] => (agent ? [agent, ...withBases(agent.base)] : []);

/** Every agent whose limits bind a run: its own, those that it extends, and the same for the runs above it. */
export function limitsOn(run: Run | undefined): Agent[] {
  return run ? [...withBases(run.agent), ...limitsOn(run.parent)] : [];
}
