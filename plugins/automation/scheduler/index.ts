import { actionsOf, formatProblem, type PluginContext } from "#kernel/api";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { RUN_OWNERS } from "#kernel/contracts/sessions";
import { TASKS } from "#kernel/contracts/tasks";
import { TOOLS } from "#kernel/contracts/tools";
import { resumeActions } from "./actions.ts";
import { createTask, scheduleTask } from "./author.ts";
import { COMMANDS } from "./commands.ts";
import { daemon, tick } from "./daemon.ts";
import { OWNER, TaskOwner } from "./owner.ts";
import { TaskService } from "./service.ts";

export function activate(context: PluginContext): void {
  const tasks = context.create(TaskService);
  context.provide(TASKS, tasks);
  context.onDispose(tasks.followReloads());
  const owner = context.create(TaskOwner);
  context.bind(RUN_OWNERS, OWNER, (thread, intent) => owner.claim(tasks, thread, intent));
  context.bind(TOOLS, "schedule_task", scheduleTask);
  for (const [name, command] of Object.entries({ ...COMMANDS, new: createTask, tick, daemon }))
    context.bind(COMMAND_LIST, `tasks ${name}`, command);
  context.bind(HEALTH_CHECKS, "tasks", async () => {
    const { items, problems } = await tasks.list();
    const findings = [
      ...problems.map((problem) => ({ detail: formatProblem(problem), actions: actionsOf(problem) })),
      ...items.flatMap((task) =>
        task.paused ? { detail: `${task.name} is paused: ${task.paused}`, actions: resumeActions(task) } : [],
      ),
    ];
    return findings.map((finding) => ({ name: "tasks", status: "warning", ...finding }));
  });
}
