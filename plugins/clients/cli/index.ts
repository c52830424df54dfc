import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { TERMINAL } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { runTerminal } from "./dispatch.ts";

export function activate(context: PluginContext): void {
  const host = context.get(HOST);
  context.provide(TERMINAL, { run: (argv) => runTerminal(host, argv) });
  for (const name of ["exit", "quit"]) context.bind(COMMAND_LIST, name, async () => ({ exit: true }));
  context.bind(COMMAND_LIST, "keys", async () => ({ text: (await import("./repl/keys.ts")).KEYS }));
  context.bind(COMMAND_LIST, "completion", async (input) => (await import("./shell-completion.ts")).completion(input));
}
