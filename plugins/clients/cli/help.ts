import { columns, didYouMean, fold } from "#kernel/api";
import { type CommandData, COMMANDS } from "#kernel/contracts/commands";
import { type Flag, hasFlag, usageError } from "./flags.ts";
import type { Invocation } from "./invocation.ts";
import { jsonLine, plain } from "./text.ts";

export async function showHelp({ workspace, line, flags, out, json }: Invocation): Promise<number> {
  const all = ((await (await workspace.find(COMMANDS))?.list("cli")) ?? []).map(({ data }) => data);
  const words = line.words.filter((word) => !word.startsWith("-"));
  const [group, subcommand] = (words[0] === "help" || !hasFlag(line, "help") ? words.slice(1) : words).map(fold);
  const members = all.filter(({ name }) => !group || fold(groupOf(name)) === group);
  if (group && !members.length)
    throw usageError(
      "unknown-command",
      `There is no command "${group}".${didYouMean(
        group,
        all.map(({ name }) => groupOf(name)),
      )}`,
    );
  const named =
    members.find(({ name }) => fold(name) === `${group}${subcommand}`) ??
    (group && members.length === 1 ? members[0] : undefined);
  if (json) out.write(jsonLine({ commands: named ? [named] : members, flags }));
  else out.lines((named ? commandHelp(named) : group ? groupHelp(members) : overview(all, flags)).map(plain));
  return 0;
}

const groupOf = (name: string): string => name.split(" ")[0] ?? name;

function section(title: string, rows: string[][]): string[] {
  return rows.length ? ["", `${title}:`, columns(rows).replace(/^/gm, "  ")] : [];
}

function flagRow({ name, short, placeholder, description = "" }: Flag): string[] {
  return [`${short ? `-${short}, ` : "    "}--${name}${placeholder ? ` ${placeholder}` : ""}`, description];
}

function usageOf({ name, arguments: args = [] }: CommandData): string {
  const shown = args.map((arg) => (arg.required ? `<${arg.name}>` : `[${arg.name}]`) + (arg.rest ? "..." : ""));
  return [name, ...shown].join(" ");
}

function overview(commands: CommandData[], flags: Flag[]): string[] {
  const groups = [...new Set(commands.map(({ name }) => groupOf(name)))].sort().map((group) => {
    const members = commands.filter(({ name }) => groupOf(name) === group);
    const subcommands = members.flatMap(({ name }) => name.split(" ").slice(1));
    const alone = members.find(({ name }) => name === group)?.description;
    return [group, [alone?.replace(/\.?$/, "."), subcommands.join(" | ")].filter(Boolean).join(" Also: ")];
  });
  return [
    "SleepyCode, a coding agent.",
    ...section("Usage", [
      ["sleepycode", "Chat in the folder's last thread."],
      ['sleepycode "prompt"', "Run one task in a new thread. With -, read the prompt from standard input."],
      ["sleepycode COMMAND", "Run a command. Add --help for its details."],
    ]),
    ...section("Commands", groups),
    ...section("Flags", flags.map(flagRow)),
    "",
    "Exit status: 0 done, 1 failed, 2 invalid usage or configuration, 3 paused, 130 interrupted.",
  ];
}

function groupHelp(members: CommandData[]): string[] {
  return [
    ...section(
      "Usage",
      members.map((member) => [`sleepycode ${usageOf(member)}`, member.description]),
    ).slice(1),
    // A command with the group's own name has no other page for its options.
    ...section("Options", (members.find(({ name }) => name === groupOf(name))?.options ?? []).map(flagRow)),
    ...section(
      "Examples",
      members.flatMap(({ examples = [] }) => examples.map((example) => [example])),
    ),
  ];
}

function commandHelp(command: CommandData): string[] {
  return [
    `Usage: sleepycode ${usageOf(command)}`,
    "",
    command.description,
    ...section("Options", (command.options ?? []).map(flagRow)),
    ...section(
      "Examples",
      (command.examples ?? []).map((example) => [example]),
    ),
    "",
    'You can also use the global flags, such as --dir and --json. See "sleepycode --help".',
  ];
}
