import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { MODEL_MIDDLEWARE } from "#kernel/contracts/models";
import { Router } from "./middleware.ts";

export function activate(context: PluginContext): void {
  context.bind(MODEL_MIDDLEWARE, "routing", context.create(Router).middleware);
  context.bind(COMMAND_LIST, "route", async (input) =>
    context.create((await import("./command.ts")).RouteCommand).run(input),
  );
}
