import type { PluginContext } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import { TOOL_STAGES } from "#kernel/contracts/tools";
import { Checkpoints } from "./checkpoints.ts";

export function activate(context: PluginContext): void {
  const checkpoints = context.create(Checkpoints);
  const { recorder } = checkpoints;
  context.provide(CHANGES, checkpoints);
  context.bind(TOOL_STAGES, "checkpoints", (call, { run }, next) => recorder.editStage(call, run, next));
  context.bind(TOOL_STAGES, "command-checkpoints", (call, tool, next) => recorder.commandStage(call, tool, next));
}
