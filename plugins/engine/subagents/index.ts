import { type PluginContext, SleepyError } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import type { Run } from "#kernel/contracts/runs";
import { type Effect, type Plan, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { SubagentCount } from "./count.ts";
import { depthOf, runTask } from "./run-task.ts";
import type { Task } from "./task.ts";

type Input = ToolInputs["spawn_subagents"];

/** As for `worktree_create`. What the subagent then does is judged call by call. */
const worktreeEffect = ({ agent }: Task): Effect => ({
  kind: "other",
  risk: "R3",
  description: `This creates a branch in your repository, and commits the ${agent.name} agent's work to it from a new folder.`,
});

/** Every task gets to finish or pause before a pause is passed up, so that none is left running. */
async function inParallel<Result>(
  tasks: Task[],
  width: number,
  work: (task: Task) => Promise<Result>,
): Promise<Result[]> {
  const [waiting, results, errors] = [tasks.values(), [] as Result[], [] as unknown[]];
  const worker = async (): Promise<void> => {
    for (const task of waiting) {
      if (errors.length) break;
      await work(task).then(
        (result) => (results[task.index] = result),
        (error: unknown) => errors.push(error),
      );
    }
  };
  await Promise.all(Array.from({ length: width }, worker));
  if (errors.length) throw errors[0];
  return results;
}

export function activate(context: PluginContext): void {
  const started = new SubagentCount();

  async function prepare(input: Input, run: Run): Promise<Plan> {
    const [most, count] = [run.settings.get("maxSubagents"), (await started.of(run)) + input.tasks.length];
    const limit =
      depthOf(run) >= run.settings.get("maxSubagentDepth")
        ? "Subagents cannot be nested any deeper (maxSubagentDepth)."
        : count > most && `One run may start at most ${most} subagents (maxSubagents).`;
    if (limit) throw new SleepyError({ code: "subagents.limit", problem: limit, next: "Do the work yourself." });
    const agents = await run.scope.get(AGENTS);
    const tasks: Task[] = [];
    for (const [index, { agent: name, prompt, worktree }] of input.tasks.entries()) {
      const agent = await agents.get(name);
      if (agent.mode === "primary")
        throw new SleepyError({
          code: "subagents.primary",
          problem: `Only the user can start the ${agent.name} agent.`,
          next: "Use explorer, reviewer or worker.",
        });
      tasks.push({ index, agent, prompt, isolated: worktree || agent.worktree || false });
    }
    return {
      title: `Delegate to ${tasks.map(({ agent }) => agent.name).join(", ")}`,
      effects: tasks.filter(({ isolated }) => isolated).map(worktreeEffect),
      // Each subagent has limits of its own, and may wait on the user.
      timeoutSeconds: 0,
      async execute(call) {
        started.add(run, tasks.length);
        const ends = await inParallel(tasks, run.settings.get("maxParallelSubagents"), (task) => runTask(task, call));
        return {
          text: ends
            .map(({ status, text }, index) => `## ${index + 1}. ${tasks[index]?.agent.name} (${status})\n${text}`)
            .join("\n\n"),
          failed: ends.every(({ status }) => status !== "done"),
        };
      },
    };
  }

  context.bind(TOOLS, "spawn_subagents", { prepare });
}
