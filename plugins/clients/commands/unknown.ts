import { distance } from "fastest-levenshtein";
import { didYouMean, SleepyError } from "#kernel/api";
import { SEND_AS_MESSAGE } from "./arguments.ts";

const sortedLetters = (word: string): string => word.split("").sort().join("");

/** Stricter than `didYouMean`, because routes such as /logs and /posts are two letters from some command. */
function isSlip(typed: string, name: string): boolean {
  if (sortedLetters(typed) === sortedLetters(name)) return distance(typed, name) <= 2;
  return name.length > 3 && distance(typed, name) <= (name.length > 7 ? 2 : 1);
}

/** Throws if `words` were meant as one of the commands in `names`. Otherwise they are a message, as "/health returns 500" is. */
export function refuseMistyped([typed = "", ...rest]: string[], names: string[]): void {
  const meant = rest.length ? names.filter((name) => isSlip(typed.toLowerCase(), name.toLowerCase())) : names;
  if (rest.length && !meant.length) return;
  const suggestion = didYouMean(
    `/${typed}`,
    meant.map((name) => `/${name}`),
  );
  throw new SleepyError({
    code: "usage.unknown-command",
    problem: `There is no command /${typed}.${suggestion}`,
    next: SEND_AS_MESSAGE,
    actions: [{ label: "List the commands", command: ["help"] }],
  });
}

/** A command that only the shell has must not go to the model as a message. */
export function refuseShellCommand([typed = "", ...rest]: string[], commands: { name: string }[]): void {
  const name = typed.toLowerCase();
  if (!commands.some((command) => command.name === name)) return;
  throw new SleepyError({
    code: "usage.unknown-command",
    problem: `"${name}" does not run in a chat.`,
    next: SEND_AS_MESSAGE,
    actions: [{ label: "Run it in a terminal", command: [name, ...rest] }],
  });
}
