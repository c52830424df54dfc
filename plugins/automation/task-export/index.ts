import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { BACKGROUND_TASKS } from "#kernel/contracts/tasks";
import { BackgroundService } from "./background-service.ts";
import { CredentialCheck } from "./credentials.ts";
import { TaskExporter } from "./exporter.ts";

export function activate(context: PluginContext): void {
  const exporter = context.create(TaskExporter);
  const service = context.create(BackgroundService);
  const credentials = context.create(CredentialCheck);
  context.provide(BACKGROUND_TASKS, service);
  context.bind(COMMAND_LIST, "tasks export", (input) => exporter.export(input));
  context.bind(COMMAND_LIST, "tasks enable", (input) => service.enable(input));
  context.bind(COMMAND_LIST, "tasks disable", () => service.disable());
  context.bind(COMMAND_LIST, "tasks credentials", () => credentials.report());
}
