import { type PluginContext, SleepyError } from "#kernel/api";
import type { Run } from "#kernel/contracts/runs";
import { type Effect, type Plan, type ToolContext, type ToolInputs, TOOLS } from "#kernel/contracts/tools";
import { SubagentCount } from "./count.ts";
import { installEffect, runsCommands } from "./dependencies.ts";
import { depthOf, runTask } from "./run-task.ts";
import { type Task, tasksOf } from "./task.ts";

type Input = ToolInputs["spawn_subagents"];

/** As for `worktree_create`. What the subagent then does is judged call by call. */
const worktreeEffect = ({ agent }: Task): Effect => ({
  kind: "other",
  risk: "R3",
  description: `This creates a branch in your repository, and commits the ${agent.name} agent's work to it from a new folder.`,
});

function followUpNote({ run, callId }: ToolContext, index: number): string {
  const started = run.thread.activeEvents
    .filter((event) => event.type === "subagent")
    .findLast((event) => event.callId === callId && event.index === index);
  return started ? `\n[To ask this subagent a follow-up, give a task with thread "${started.thread}".]` : "";
}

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
    const tasks = await tasksOf(input, run);
    const isolated = tasks.filter((task) => task.isolated);
    const install = isolated.some(({ agent }) => runsCommands(agent)) ? await installEffect(run) : undefined;
    return {
      title: `Delegate to ${tasks.map(({ agent }) => agent.name).join(", ")}`,
      effects: [...isolated.map(worktreeEffect), ...(install ? [install] : [])],
      // Each subagent has limits of its own, and may wait on the user.
      timeoutSeconds: 0,
      async execute(call) {
        started.add(run, tasks.length);
        const ends = await inParallel(tasks, run.settings.get("maxParallelSubagents"), (task) => runTask(task, call));
        return {
          text: ends
            .map(
              ({ status, text }, index) =>
                `## ${index + 1}. ${tasks[index]?.agent.name} (${status})\n${text}${followUpNote(call, index)}`,
            )
            .join("\n\n"),
          failed: ends.every(({ status }) => status !== "done"),
        };
      },
    };
  }

  context.bind(TOOLS, "spawn_subagents", { prepare });
}
