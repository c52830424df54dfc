import { columns, type PluginContext, SleepyError } from "#kernel/api";
import { COMMAND_LIST, type CommandInput, type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import { chooseAgent, choosePermissions } from "./choices.ts";
import { exportThread } from "./export.ts";
import { deleteThread, forkThread, labelling, renameThread } from "./organise.ts";
import { listThreads, newThread, openThread, searchThreads, showThread } from "./threads.ts";

export function activate(context: PluginContext): void {
  context.bind(COMMAND_LIST, "threads list", listThreads);
  context.bind(COMMAND_LIST, "threads show", showThread);
  context.bind(COMMAND_LIST, "threads search", searchThreads);
  context.bind(COMMAND_LIST, "threads rename", renameThread);
  context.bind(COMMAND_LIST, "threads pin", labelling({ pinned: true }, "Pinned"));
  context.bind(COMMAND_LIST, "threads unpin", labelling({ pinned: false }, "Unpinned"));
  context.bind(COMMAND_LIST, "threads archive", labelling({ archived: true }, "Archived"));
  context.bind(COMMAND_LIST, "threads restore", labelling({ archived: false }, "Restored"));
  context.bind(COMMAND_LIST, "threads fork", forkThread);
  context.bind(COMMAND_LIST, "threads export", exportThread);
  context.bind(COMMAND_LIST, "threads delete", deleteThread);
  context.bind(COMMAND_LIST, "threads open", openThread);
  context.bind(COMMAND_LIST, "new", newThread);
  context.bind(COMMAND_LIST, "clear", newThread);
  context.bind(COMMAND_LIST, "continue", async () => ({ intent: { kind: "resume" } }));
  context.bind(COMMAND_LIST, "agent", chooseAgent);
  context.bind(COMMAND_LIST, "permissions", choosePermissions);
  context.bind(COMMAND_LIST, "help", help);
}

/** A family has one line, unless it is the one asked about. */
async function help({ workspace, args: [typed] }: CommandInput): Promise<CommandResult> {
  const commands = await (await workspace.get(COMMANDS)).list("slash");
  const familyOf = (name: string): string => name.replace(/ .*/, "");
  const wanted = typed?.replace(/^\//, "").toLowerCase();
  const items = commands
    .filter(({ name }) => !wanted || familyOf(name) === wanted)
    .map(({ data }) => data)
    .sort((a, b) => a.name.localeCompare(b.name));
  if (wanted && !items.length)
    throw new SleepyError({
      code: "usage.unknown-command",
      problem: `There is no command /${wanted}.`,
      next: "Type /help for the list.",
    });
  const rows = wanted
    ? items.map(({ name, description, arguments: args = [] }) => [
        [`/${name}`, ...args.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`))].join(" "),
        description,
      ])
    : [...new Set(items.map(({ name }) => familyOf(name)))].map((family) => [
        `/${family}`,
        items.find(({ name }) => name === family)?.description ??
          items.flatMap(({ name }) => (familyOf(name) === family ? name.slice(family.length + 1) : [])).join(", "),
      ]);
  return {
    text: columns(rows) + (wanted ? "" : "\n\n/help NAME shows a command's verbs and arguments."),
    json: { items: items.map(({ name, description }) => ({ name, description })), problems: [] },
  };
}
