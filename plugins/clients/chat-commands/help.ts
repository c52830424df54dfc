import { fromParts, SleepyError } from "#kernel/api";
import {
  type CommandData,
  type CommandInput,
  type CommandResult,
  COMMANDS,
  type ResultPart,
} from "#kernel/contracts/commands";

const groupOf = (name: string): string => name.replace(/ .*/, "");

function usageOf({ name, surfaces = ["slash"], arguments: args = [] }: CommandData): string {
  const words = [name, ...args.map((each) => (each.required ? `<${each.name}>` : `[${each.name}]`))].join(" ");
  return surfaces.includes("slash") ? `/${words}` : `${words} (terminal only)`;
}

/** A group of subcommands has one line. */
function overview(commands: CommandData[]): ResultPart[] {
  const rows = [...new Set(commands.map(({ name }) => groupOf(name)))].map((group) => [
    `/${group}`,
    commands.find(({ name }) => name === group)?.description ??
      commands.flatMap(({ name }) => (groupOf(name) === group ? name.slice(group.length + 1) : [])).join(", "),
  ]);
  return [{ rows }, "", "/help NAME shows a command's subcommands and arguments."];
}

function details(commands: CommandData[]): ResultPart[] {
  const options = (commands.length === 1 && commands[0]?.options) || [];
  const rows = [
    ...commands.map((command) => [usageOf(command), command.description]),
    ...options.map(({ name, placeholder = "", description }) => [`  --${name} ${placeholder}`, description]),
  ];
  return [{ rows }];
}

export async function help({ workspace, args }: CommandInput): Promise<CommandResult> {
  const wanted = args.join(" ").replace(/^\//, "").toLowerCase();
  const commands = await workspace.get(COMMANDS);
  const matching = async (surface: "slash" | "cli"): Promise<CommandData[]> =>
    (await commands.list(surface))
      .map(({ data }) => data)
      .filter(({ name }) => !wanted || [name, groupOf(name)].includes(wanted))
      .sort((a, b) => a.name.localeCompare(b.name));
  const slash = await matching("slash");
  const items = slash.length ? slash : await matching("cli");
  if (!items.length)
    throw new SleepyError({
      code: "usage.unknown-command",
      problem: `There is no command /${wanted}.`,
      actions: [{ label: "List the commands", command: ["help"] }],
    });
  return {
    ...fromParts(...(wanted ? details(items) : overview(items))),
    json: { items: items.map(({ name, description }) => ({ name, description })), problems: [] },
  };
}
