import { SleepyError } from "#kernel/api";
import { type Agent, AGENTS } from "#kernel/contracts/agents";
import type { EventOf } from "#kernel/contracts/events";
import type { Run } from "#kernel/contracts/runs";
import type { ToolInputs } from "#kernel/contracts/tools";

type Input = ToolInputs["spawn_subagents"];

/** One item of a `spawn_subagents` call. */
export interface Task {
  index: number;
  agent: Agent;
  prompt: string;
  /** The subagent works in its own worktree. */
  isolated: boolean;
  /** For a follow-up, the subagent that continues. */
  follows?: EventOf<"subagent">;
}

/** A thread can continue only the subagents that it started. */
function subagentOf(thread: string, run: Run): EventOf<"subagent"> {
  const started = run.thread.activeEvents.filter((event) => event.type === "subagent");
  const found = started.findLast((event) => event.thread === thread);
  if (found) return found;
  const known = [...new Set(started.map((event) => `${event.thread} (${event.agent})`))].slice(-20);
  throw new SleepyError({
    code: "subagents.unknown-thread",
    problem: `None of your subagents has the thread "${thread}".`,
    next: `${known.length ? `Their threads are: ${known.join(", ")}. ` : ""}Leave thread out to start a new subagent.`,
  });
}

export async function tasksOf(input: Input, run: Run): Promise<Task[]> {
  const agents = await run.scope.get(AGENTS);
  const tasks: Task[] = [];
  for (const [index, { agent: given, prompt, worktree, thread }] of input.tasks.entries()) {
    const follows = thread ? subagentOf(thread, run) : undefined;
    if (follows && tasks.some((task) => task.follows === follows))
      throw new SleepyError({
        code: "subagents.same-thread",
        problem: `Two tasks have the thread "${thread}".`,
        next: "Put both requests in one prompt.",
      });
    const name = given || follows?.agent;
    if (!name)
      throw new SleepyError({
        code: "subagents.no-agent",
        problem: `Task ${index + 1} has no agent.`,
        next: "Give an agent, such as explorer, reviewer or worker, or a thread for a follow-up.",
      });
    const agent = await agents.get(name);
    if (follows && agent.name !== follows.agent)
      throw new SleepyError({
        code: "subagents.other-agent",
        problem: `The thread "${thread}" belongs to the ${follows.agent} agent.`,
        next: `Leave agent out to continue it, or leave thread out to start a new ${agent.name}.`,
      });
    if (agent.mode === "primary")
      throw new SleepyError({
        code: "subagents.primary",
        problem: `Only the user can start the ${agent.name} agent.`,
        next: "Use explorer, reviewer or worker.",
      });
    const isolated = Boolean(follows ? follows.worktree : worktree || agent.worktree);
    tasks.push({ index, agent, prompt, isolated, follows });
  }
  return tasks;
}
