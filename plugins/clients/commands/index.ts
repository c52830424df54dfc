import {
  didYouMean,
  inject,
  injectable,
  type PluginContext,
  qualifiedName,
  SleepyError,
  writtenPrompt,
} from "#kernel/api";
import { PLAN_AGENT } from "#kernel/contracts/agents";
import {
  type Command,
  COMMAND_LIST,
  type CommandData,
  type CommandInput,
  type CommandMatch,
  type CommandResult,
  COMMANDS,
  type Commands,
  DEFAULT_SURFACES,
  type Surface,
} from "#kernel/contracts/commands";
import { type Contribution, SCOPE, type Scope } from "#kernel/contracts/kernel";

type CommandContext = Omit<CommandInput, "args" | "options">;

/** The name that several bundles' commands had before each got its prefix. */
function refuseShared(typed: string, commands: Contribution<CommandData, Command>[]): undefined {
  const names = commands.filter(({ data }) => data.name.toLowerCase() === typed.toLowerCase()).map(({ name }) => name);
  if (!names.length) return undefined;
  throw new SleepyError({
    code: "usage.unknown-command",
    problem: `The name /${typed} is used more than once, so it needs a plugin's prefix.`,
    next: `Use ${names.map((name) => `/${name}`).join(" or ")}.`,
  });
}

@injectable()
class CommandList implements Commands {
  constructor(@inject(SCOPE) private readonly scope: Scope) {}

  async list(surface: Surface): Promise<Contribution<CommandData, Command>[]> {
    // Menus and help show `data`, so it must have the name that selects the command.
    return (await this.declared(surface)).map((each) => ({ ...each, data: { ...each.data, name: each.name } }));
  }

  private async declared(surface: Surface): Promise<Contribution<CommandData, Command>[]> {
    return (await this.scope.contributions(COMMAND_LIST)).filter(({ data }) =>
      (data.surfaces ?? DEFAULT_SURFACES).includes(surface),
    );
  }

  async match(words: string[], surface: Surface): Promise<CommandMatch | undefined> {
    const [group = "", subcommand] = words;
    // A quoted prompt is one word with spaces in it.
    if (/\s/.test(group)) return undefined;
    const commands = await this.declared(surface);
    for (const length of subcommand ? [2, 1] : [1]) {
      const wanted = words.slice(0, length).join(" ").toLowerCase();
      const command =
        commands.find(({ name }) => name.toLowerCase() === wanted) ??
        commands.find((each) => each.folders && qualifiedName(each).toLowerCase() === wanted);
      if (command) return { command, rest: words.slice(length), surface };
    }
    const subcommands = commands
      .filter(({ name }) => name.startsWith(`${group.toLowerCase()} `))
      .map(({ name }) => name.slice(group.length + 1));
    if (!subcommands.length) return refuseShared(group, commands) ?? this.asSkill(words, commands, surface);
    if (!subcommand && surface === "slash" && subcommands.includes("list")) return this.match([group, "list"], surface);
    const name = `${group} ${subcommand}`.toLowerCase();
    if ((await this.list("cli")).some((command) => command.name === name))
      throw new SleepyError({
        code: "usage.unknown-command",
        problem: `"${name}" does not run in a chat.`,
        actions: [{ label: "Run it", command: [...name.split(" "), ...words.slice(2)] }],
      });
    const problem = subcommand
      ? `"${group}" has no subcommand "${subcommand}".${didYouMean(subcommand === "uninstall" ? "remove" : subcommand, subcommands)}`
      : `"${group}" needs a subcommand.`;
    throw new SleepyError({
      code: "usage.unknown-command",
      problem,
      next: `Available subcommands: ${subcommands.join(", ")}.`,
    });
  }

  async run({ command, rest, surface }: CommandMatch, input: CommandContext): Promise<CommandResult> {
    const prompt = writtenPrompt(command);
    if (prompt !== undefined) {
      // A command's own agent must not take a turn out of plan mode.
      const isPlanning = command.data.agent && (await input.session())?.setting("agent") === PLAN_AGENT;
      const data = { ...command.data, prompt, ...(isPlanning && { agent: undefined }) };
      return (await import("./prompt.ts")).promptOf(data, rest, input.text, command);
    }
    const { readArguments } = await import("./arguments.ts");
    const parsed = readArguments(command.data, rest, surface);
    return (await command.load())({ ...input, ...parsed, surface });
  }

  async runSlash(line: string, input: CommandContext): Promise<CommandResult | undefined> {
    if (!/^\/[\w:.-]+(?!\S)/.test(line.trim())) return undefined;
    const { wordsOf } = await import("./arguments.ts");
    const words = wordsOf(line.trim().slice(1));
    const match = await this.match(words, "slash");
    if (!match) {
      const { refuseMistyped, refuseShellCommand } = await import("./unknown.ts");
      refuseShellCommand(words, await this.list("cli"));
      const names = (await this.list("slash")).map((command) => command.name.replace(/ .*/, ""));
      const skills = await (await import("./skill-commands.ts")).skillCommandsNear(words, this.scope);
      refuseMistyped(words, [...skills, ...names]);
      return undefined;
    }
    const text = line.trim().replace(new RegExp(String.raw`^/(?:\S+\s*){${words.length - match.rest.length}}`), "");
    return this.run(match, { ...input, text });
  }

  /** `/NAME task` is short for `/skill NAME task`. */
  private async asSkill(
    words: string[],
    commands: CommandMatch["command"][],
    surface: Surface,
  ): Promise<CommandMatch | undefined> {
    const command = surface === "slash" && commands.find(({ name, plugin }) => name === "skill" && plugin === "skills");
    if (!command || !(await (await import("./skill-commands.ts")).isSkillCommand(words[0] ?? "", this.scope)))
      return undefined;
    return { command, rest: words, surface };
  }
}

export function activate(context: PluginContext): void {
  context.provide(COMMANDS, context.create(CommandList));
}
