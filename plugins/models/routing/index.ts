import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { MODEL_MIDDLEWARE, MODELS } from "#kernel/contracts/models";
import { routing } from "./middleware.ts";

export function activate(context: PluginContext): void {
  const models = context.get(MODELS);
  context.bind(MODEL_MIDDLEWARE, "routing", routing(models));
  context.bind(COMMAND_LIST, "route", async (input) => (await import("./command.ts")).routeCommand(models, input));
}
