import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { TERMINAL } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { runTerminal } from "./dispatch.ts";

export function activate(context: PluginContext): void {
  const host = context.get(HOST);
  context.provide(TERMINAL, { run: (argv) => runTerminal(host, argv) });
  context.bind(COMMAND_LIST, "exit", async () => ({ exit: true }));
}
