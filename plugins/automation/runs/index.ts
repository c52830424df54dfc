import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { RUN_LIST } from "#kernel/contracts/run-list";
import { HomeRuns } from "./service.ts";

export function activate(context: PluginContext): void {
  const runs = context.create(HomeRuns);
  context.provide(RUN_LIST, runs);
  context.onDispose(() => runs.close());
  context.bind(COMMAND_LIST, "runs", async (input) => (await import("./list-commands.ts")).listRuns(runs, input));
  context.bind(COMMAND_LIST, "runs dismiss", async (input) =>
    (await import("./list-commands.ts")).dismiss(runs, input),
  );
  for (const name of ["attach", "steer", "stop", "detach"] as const)
    context.bind(COMMAND_LIST, name, async (input) => (await import("./run-commands.ts"))[name](input));
}
