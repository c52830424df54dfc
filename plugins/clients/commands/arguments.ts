import { parseArgs } from "node:util";
import { didYouMean, SleepyError } from "#kernel/api";
import type { CommandData, CommandInput, Surface } from "#kernel/contracts/commands";

/** Splits a typed line into words. Quotes group words only at a word's start, so an apostrophe is just text. */
export function wordsOf(line: string): string[] {
  return [...line.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
}

function usageOf({ name, arguments: declared = [], options = [] }: CommandData): string {
  const words = declared.map(({ name: each, required, rest }) =>
    required ? `<${each}${rest ? "..." : ""}>` : `[${each}${rest ? "..." : ""}]`,
  );
  return [
    name,
    ...words,
    ...options.map((option) => `[--${option.name}${option.placeholder ? ` ${option.placeholder}` : ""}]`),
  ].join(" ");
}

export const SEND_AS_MESSAGE = "To send it as a message, put another word before it.";

/** Checks `words` against what the command declares. */
export function readArguments(
  command: CommandData,
  words: string[],
  surface?: Surface,
): Pick<CommandInput, "args" | "options"> {
  const refuse = (problem: string): never => {
    throw new SleepyError({
      code: "usage.arguments",
      problem,
      // "/login returns 500" may be about a route.
      next: `Usage: ${usageOf(command)}${surface === "slash" && words.length > 1 ? `\n${SEND_AS_MESSAGE}` : ""}`,
      actions: [{ label: "Show help", command: ["help", ...command.name.split(" ")] }],
    });
  };
  const { arguments: declared = [], options = [] } = command;
  const takesRest = declared.some(({ rest }) => rest);
  // Free text may contain dashes.
  const parsed =
    takesRest && !options.length
      ? { args: words[0] === "--" ? words.slice(1) : words, options: {} }
      : readOptions(command, words, refuse);
  const missing = declared.find(({ required }, index) => required && index >= parsed.args.length);
  if (missing) refuse(`"${command.name}" needs the <${missing.name}> argument.`);
  if (!takesRest && parsed.args.length > declared.length)
    refuse(`"${command.name}" does not take the argument "${parsed.args[declared.length]}".`);
  return parsed;
}

function readOptions(
  { name, options = [] }: CommandData,
  words: string[],
  refuse: (problem: string) => never,
): Pick<CommandInput, "args" | "options"> {
  const config = Object.fromEntries(
    options.map((option) => [
      option.name,
      { type: option.placeholder ? ("string" as const) : ("boolean" as const), multiple: option.multiple ?? false },
    ]),
  );
  const { values, positionals, tokens } = parseArgs({
    args: words,
    options: config,
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const option = options.find((each) => each.name === token.name);
    if (!option)
      refuse(
        `"${name}" has no option ${token.rawName}.${didYouMean(
          token.rawName,
          options.map((each) => `--${each.name}`),
        )}`,
      );
    if (Boolean(option.placeholder) !== (token.value !== undefined))
      refuse(`${token.rawName} ${option.placeholder ? "needs a value" : "takes no value"}.`);
  }
  return { args: positionals, options: values as CommandInput["options"] };
}
