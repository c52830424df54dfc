import { formatProblem, type PluginContext } from "#kernel/api";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { RUN_OWNERS } from "#kernel/contracts/sessions";
import { TASKS } from "#kernel/contracts/tasks";
import { TOOLS } from "#kernel/contracts/tools";
import { createTask, scheduleTask } from "./author.ts";
import { COMMANDS } from "./commands.ts";
import { daemon, tick } from "./machine.ts";
import { OWNER, taskOwner } from "./owner.ts";
import { TaskService } from "./service.ts";

export function activate(context: PluginContext): void {
  const tasks = context.create(TaskService);
  context.provide(TASKS, tasks);
  context.onDispose(context.get(WORKSPACE).onReload(() => tasks.forget()));
  context.bind(RUN_OWNERS, OWNER, taskOwner(tasks, context.get(WORKSPACE), context.get(HOST)));
  context.bind(TOOLS, "schedule_task", scheduleTask);
  for (const [name, command] of Object.entries({ ...COMMANDS, new: createTask, tick, daemon }))
    context.bind(COMMAND_LIST, `tasks ${name}`, command);
  context.bind(HEALTH_CHECKS, "tasks", async () => {
    const { items, problems } = await tasks.list();
    const details = [
      ...problems.map(formatProblem),
      ...items.flatMap(({ name, paused }) => (paused ? [`${name} is paused: ${paused}`] : [])),
    ];
    return details.map((detail) => ({ name: "tasks", status: "warning", detail }));
  });
}
