import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { createPlugin, runTests } from "./author.ts";
import { installPlugin } from "./install.ts";
import { removePlugin, switchPlugin } from "./manage.ts";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "plugins new", (input) => createPlugin(input, context.folder));
  context.bind(COMMAND_LIST, "plugins test", runTests);
  context.bind(COMMAND_LIST, "plugins install", installPlugin);
  context.bind(COMMAND_LIST, "plugins remove", removePlugin);
  context.bind(COMMAND_LIST, "plugins enable", (input) => switchPlugin(input, true));
  context.bind(COMMAND_LIST, "plugins disable", (input) => switchPlugin(input, false));
}
