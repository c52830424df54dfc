import type { PluginContext } from "#kernel/api";
import { RUN_LIST } from "#kernel/contracts/run-list";
import { HomeRuns } from "./service.ts";

export function activate(context: PluginContext): void {
  const runs = context.create(HomeRuns);
  context.provide(RUN_LIST, runs);
  context.onDispose(() => runs.close());
}
