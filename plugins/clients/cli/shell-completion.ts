// The scripts only ask the program, so they know a new plugin's commands without being installed again.
import { didYouMean } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import { type CommandData, type CommandInput, type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";
import { argumentValues, type Candidate, settingKeys, threadIds } from "./argument-values.ts";
import { type Flag, globalFlags, usageError } from "./flags.ts";

/** Bash puts a candidate on the command line unquoted, and names come from files. */
const NEEDS_NO_QUOTES = /^[\w@.:=/+-]+$/;

const SCRIPTS = new Map([
  [
    "bash",
    `_sleepycode() {
  # COMP_WORDS is also split at = and :.
  local word rest typed line=\${COMP_LINE:0:COMP_POINT}
  read -ra typed <<<"$line"
  [[ $line != *' ' ]] || typed+=('')
  local settled=\${line##* }
  settled=\${settled%"\${settled##*[:=]}"}
  COMPREPLY=()
  while read -r word rest; do
    COMPREPLY+=("\${word#"$settled"}")
  done < <(sleepycode completion bash -- "\${typed[@]:1}" 2>/dev/null)
  [[ \${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
}
complete -o default -F _sleepycode sleepycode`,
  ],
  [
    "zsh",
    `#compdef sleepycode
_sleepycode() {
  local word rest
  local -a found keys
  sleepycode completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null | while read -r word rest; do
    if [[ $word == *= ]]; then keys+=("$word:$rest"); else found+=("\${word//:/\\\\:}:$rest"); fi
  done
  _describe sleepycode found -- keys -S '' || _files
}
compdef _sleepycode sleepycode`,
  ],
  [
    "fish",
    `function __sleepycode
  set -l typed (commandline -opc)
  set -l current (commandline -ct)
  sleepycode completion fish -- $typed[2..] "$current" 2>/dev/null | string match -r '.+'; or __fish_complete_path "$current"
end
complete -c sleepycode -f -a '(__sleepycode)'`,
  ],
  [
    "powershell",
    `Register-ArgumentCompleter -Native -CommandName sleepycode -ScriptBlock {
  param($current, $command, $cursor)
  $before = @($command.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
  # Windows PowerShell drops an empty argument, and npm's script would take a bare -- for itself.
  $last = if ($current) { $current } else { ' ' }
  sleepycode completion powershell '--' @before $last 2>$null | Where-Object { $_ } | ForEach-Object {
    $word, $rest = $_ -split '\\t', 2
    [System.Management.Automation.CompletionResult]::new($word, $word, 'ParameterValue', "$rest ")
  }
}`,
  ],
]);

/** Prints a shell's script. After `--`, it prints the completions of the last word. */
export async function completion({ args: [shell = "", ...rest], workspace }: CommandInput): Promise<CommandResult> {
  const script = SCRIPTS.get(shell);
  if (!script)
    throw usageError(
      "unknown-shell",
      `There is no completion for "${shell}".${didYouMean(shell, SCRIPTS.keys())}`,
      "Choose bash, zsh, fish or powershell.",
    );
  if (rest[0] !== "--") return { text: script };
  const typed = rest.slice(1).at(-1)?.trim() ?? "";
  const all = await candidates(workspace, rest.slice(1, -1), typed);
  const items = all.filter(({ value }) => value.startsWith(typed) && NEEDS_NO_QUOTES.test(value));
  const lines = items.map(({ value, description = "" }) => `${value}\t${description.replace(/\s+/g, " ")}`);
  return { text: lines.join("\n"), json: { items, problems: [] } };
}

async function candidates(workspace: Workspace, before: string[], typed: string): Promise<Candidate[]> {
  const commands = ((await (await workspace.find(COMMANDS))?.list("cli")) ?? []).map(({ data }) => data);
  const globals = globalFlags(workspace.settings.schemas);
  const words: string[] = [];
  const named = (length: number): CommandData | undefined =>
    commands.find(({ name }) => name === words.slice(0, length).join(" "));
  const flags = (): Flag[] => [...((named(2) ?? named(1))?.options ?? []), ...globals];
  let awaiting: Flag | undefined;
  for (const word of before) {
    if (word === "--") return [];
    if (!awaiting && !word.startsWith("-")) words.push(word);
    awaiting = flags().find(
      ({ name, short, placeholder }) => placeholder && (word === `--${name}` || (short && word === `-${short}`)),
    );
  }
  if (awaiting) return globals.includes(awaiting) ? flagValues(workspace, awaiting) : [];
  if (typed.startsWith("-")) return flags().map(({ name, description }) => ({ value: `--${name}`, description }));
  const command = named(2) ?? named(1);
  const values = command
    ? await argumentValues(workspace, command, words.length - command.name.split(" ").length, typed)
    : [];
  return [...nextWords(commands, words), ...values];
}

/** The top-level commands, or the subcommands of one. */
function nextWords(commands: CommandData[], words: string[]): Candidate[] {
  const below = commands
    .map(({ name }) => name.split(" "))
    .filter((name) => words.every((word, index) => name[index] === word));
  return [...new Set(below.flatMap((name) => name[words.length] ?? []))].sort().map((value) => ({
    value,
    description:
      commands.find(({ name }) => name === [...words, value].join(" "))?.description ??
      below.flatMap(([group, subcommand]) => (group === value ? (subcommand ?? []) : [])).join(", "),
  }));
}

async function flagValues(workspace: Workspace, { name, setting = "" }: Flag): Promise<Candidate[]> {
  if (name === "thread") return threadIds(workspace);
  if (name === "set") return settingKeys(workspace).map((key) => ({ ...key, value: `${key.value}=` }));
  if (setting !== "agent")
    return (workspace.settings.schemas[setting]?.enum ?? []).map((value) => ({ value: String(value) }));
  const { items } = await (await workspace.get(AGENTS)).list();
  return items
    .filter(({ mode }) => mode !== "subagent")
    .map((agent) => ({ value: agent.name, description: agent.description }));
}
