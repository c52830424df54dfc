import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { TOOLS } from "#kernel/contracts/tools";
import { Shells } from "./shells.ts";
import { toolsOf } from "./tools.ts";

export function activate(context: PluginContext): void {
  const shells = context.create(Shells);
  for (const [name, tool] of Object.entries(toolsOf(shells))) context.bind(TOOLS, name, tool);
  context.bind(COMMAND_LIST, "shells list", () => Promise.resolve({ text: shells.describe() }));
  context.bind(COMMAND_LIST, "shells stop", async ({ args: [name = ""] }) => {
    await shells.stop(name);
    return { text: `Stopped "${name}".` };
  });
  context.onDispose(() => shells.stopAll());
}
