import { didYouMean, SleepyError } from "#kernel/api";
import type { SettingFlag, Settings } from "#kernel/contracts/settings";

export interface Flag extends SettingFlag {
  /** The setting that it sets. The terminal's own flags have none. */
  setting?: string;
}

export interface CommandLine {
  /** In the order typed. A switch has no text. */
  given: { flag: Flag; text?: string }[];
  /** The prompt or subcommand, with the flags that are not global, and any `--`. */
  words: string[];
}

const OWN_FLAGS: Flag[] = [
  {
    name: "dir",
    short: "d",
    placeholder: "PATH",
    description: "The workspace folder. The default is the current folder.",
  },
  { name: "continue", value: true, description: "Continue the folder's last thread." },
  { name: "thread", placeholder: "ID", description: "Continue this thread." },
  { name: "detach", value: true, description: "Run in the background. Print the thread's id, and exit." },
  { name: "json", value: true, description: "Print a run's events as JSON Lines, or a command's result as JSON." },
  { name: "set", placeholder: "KEY=VALUE", description: "Set any setting for this command only. Can be repeated." },
  { name: "init-settings", value: true, description: "Write a starter .sleepycode/settings.json." },
  { name: "server", value: true, description: "Serve the Agent Client Protocol on standard input and output." },
  { name: "help", short: "h", value: true, description: "Show this help, or a command's help." },
  { name: "version", value: true, description: "Show the version." },
];

export function globalFlags(schemas: Settings["schemas"]): Flag[] {
  const declared = Object.entries(schemas).flatMap(([setting, schema]) =>
    (schema["x-flags"] ?? []).map((flag) => ({ description: schema.description, ...flag, setting })),
  );
  return [...declared.filter(({ name }) => !OWN_FLAGS.some((own) => own.name === name)), ...OWN_FLAGS];
}

export function usageError(code: string, problem: string, next = 'See "sleepycode --help".'): SleepyError {
  return new SleepyError({ code: `usage.${code}`, problem, next });
}

/** A prompt may start with a dash, as a list does, but then it has a space where a flag has its name. */
export function looksLikeFlag(word: string): boolean {
  return /^--?[a-z][\w-]*(=|$)/i.test(word);
}

export function unknownFlag(word: string, flags: Flag[]): SleepyError {
  const [name = word] = word.split("=");
  const suggestion =
    name.length > 2
      ? didYouMean(
          name,
          flags.map((flag) => `--${flag.name}`),
        )
      : "";
  return usageError("unknown-flag", `Unknown flag ${name}.${suggestion}`);
}

/** Takes `flags` out of the arguments, wherever they are before a `--`. */
export function readCommandLine(argv: string[], flags: Flag[]): CommandLine {
  const line: CommandLine = { given: [], words: [] };
  const left = [...argv];
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    if (word === "--") return { ...line, words: [...line.words, word, ...left] };
    const [, name, attached] = /^(--?[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    const flag = flags.find((each) => name === `--${each.name}` || (each.short && name === `-${each.short}`));
    if (!flag) line.words.push(word);
    else if (flag.value !== undefined) {
      if (attached !== undefined) throw usageError("flag-value", `${name} takes no value.`);
      line.given.push({ flag });
    } else {
      const text = attached ?? (looksLikeFlag(left[0] ?? "") ? undefined : left.shift());
      if (!text) throw usageError("flag-value", `${name} needs a value, as in ${name} ${flag.placeholder ?? "VALUE"}.`);
      line.given.push({ flag, text });
    }
  }
  return line;
}

export function hasFlag(line: CommandLine, name: string): boolean {
  return line.given.some(({ flag }) => flag.name === name);
}

export function flagValue(line: CommandLine, name: string): string | undefined {
  return line.given.findLast(({ flag }) => flag.name === name)?.text;
}
