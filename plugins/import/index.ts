import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { runImport } from "./command.ts";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "import", (input) => runImport(input, context.get(HOST)));
}
