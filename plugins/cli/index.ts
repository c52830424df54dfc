import type { PluginContext } from "#kernel/api";
import { TERMINAL } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { runTerminal } from "./dispatch.ts";

export function activate(context: PluginContext): void {
  const host = context.get(HOST);
  context.provide(TERMINAL, { run: (argv) => runTerminal(host, argv) });
}
