import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { Doctor } from "./doctor.ts";
import { listPlugins } from "./list.ts";
import { showSettings } from "./settings.ts";
import { TrustCommand } from "./trust.ts";
import { PluginValidator } from "./validate.ts";

export function activate(context: PluginContext): void {
  const [validator, doctor, trust] = [
    context.create(PluginValidator),
    context.create(Doctor),
    context.create(TrustCommand),
  ];
  context.bind(COMMAND_LIST, "plugins list", listPlugins);
  context.bind(COMMAND_LIST, "plugins validate", (input) => validator.run(input));
  context.bind(COMMAND_LIST, "doctor", (input) => doctor.run(input));
  context.bind(COMMAND_LIST, "settings", showSettings);
  context.bind(COMMAND_LIST, "trust", (input) => trust.run(input));
}
