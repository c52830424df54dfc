import { columns, type PluginContext } from "#kernel/api";
import { COMMAND_LIST, type CommandInput, type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import { chooseAgent, choosePermissions } from "./choices.ts";
import { listThreads, newThread, openThread, showThread } from "./threads.ts";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "threads list", listThreads);
  context.bind(COMMAND_LIST, "threads show", showThread);
  context.bind(COMMAND_LIST, "threads open", openThread);
  context.bind(COMMAND_LIST, "new", newThread);
  context.bind(COMMAND_LIST, "clear", newThread);
  context.bind(COMMAND_LIST, "continue", async () => ({ intent: { kind: "resume" } }));
  context.bind(COMMAND_LIST, "agent", chooseAgent);
  context.bind(COMMAND_LIST, "permissions", choosePermissions);
  context.bind(COMMAND_LIST, "help", help);
}

async function help({ workspace }: CommandInput): Promise<CommandResult> {
  const commands = await (await workspace.get(COMMANDS)).list("slash");
  const items = commands
    .map(({ name, data }) => ({ name, description: data.description }))
    .sort((a, b) => a.name.localeCompare(b.name));
  return {
    text: columns(items.map(({ name, description }) => [`/${name}`, description])),
    json: { items, problems: [] },
  };
}
