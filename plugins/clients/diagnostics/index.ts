import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { doctor } from "./doctor.ts";
import { listPlugins } from "./list.ts";
import { showSettings } from "./settings.ts";
import { trust } from "./trust.ts";
import { validatePlugins } from "./validate.ts";

export function activate(context: PluginContext): void {
  const host = context.get(HOST);
  context.bind(COMMAND_LIST, "plugins list", listPlugins);
  context.bind(COMMAND_LIST, "plugins validate", (input) => validatePlugins(host, input));
  context.bind(COMMAND_LIST, "doctor", (input) => doctor(host, input));
  context.bind(COMMAND_LIST, "settings", showSettings);
  context.bind(COMMAND_LIST, "trust", trust);
}
