// A typo such as `plugns list` must not go to the model as a task, but `fix tests` must.
import { distance } from "fastest-levenshtein";
import { fold } from "#kernel/api";
import type { CommandMatch, Commands } from "#kernel/contracts/commands";
import { looksLikeFlag, usageError } from "./flags.ts";
import { type Invocation, namesThread } from "./invocation.ts";

/** Other agents' names for our commands. */
const OTHER_AGENTS_NAMES = new Map([
  ["auth", "login"],
  ["config", "settings"],
  ["resume", "--continue"],
  ["setup", "login"],
  ["signin", "login"],
  ["status", "doctor"],
]);

export async function refuseTypo(call: Invocation, commands: Commands): Promise<undefined> {
  const problem = await typoIn(call, commands);
  if (!problem) return undefined;
  throw usageError("unknown-command", problem, asPromptAdvice(call.line.words));
}

export const asPromptAdvice = (words: string[]): string =>
  `To send it as a prompt, run: sleepycode -- ${words.join(" ")}`;

export const looksLikeThread = (word: string): boolean => /^[a-z\d]{8,9}-[a-z\d]{6}$/.test(word) && /\d/.test(word);

/** `stop the server from crashing` is a task, and `stop ID now` is a mistake in a command. */
export function isSentence({ command: { data }, rest }: CommandMatch): boolean {
  const { startsPrompts, arguments: declared = [] } = data;
  if (!startsPrompts || declared.some((argument) => argument.rest) || rest.some(looksLikeThread)) return false;
  const words = rest.filter((word) => !looksLikeFlag(word));
  return words.length > 1 || words.some((word) => word === "-" || /\s/.test(word));
}

async function typoIn(call: Invocation, commands: Commands): Promise<string | undefined> {
  const { words } = call.line;
  const [typed = "", ...rest] = words.filter((word) => !word.startsWith("-"));
  const whole = [typed, ...rest].join(" ");
  const didYouMean = (meant: string): string => `Unknown command "${typed}". Did you mean "${meant}"?`;
  // One word is a normal prompt as a reply in a thread, or before piped text.
  const mayBeBrief = namesThread(call) || words.includes("-");
  const slash = mayBeBrief ? [] : (await commands.list("slash")).map(({ name }) => name);
  // As a prompt, "/continue" would open a new thread, so the flag is suggested below.
  if (slash.includes(whole) && whole !== "continue")
    return `"${whole}" is a slash command. Run: sleepycode "/${whole}"`;

  const declared = await commands.list("cli");
  const names = declared.map(({ name }) => name.split(" "));
  const close = names.filter(([first = ""]) => isTypo(fold(typed), fold(first)));
  const withSubcommand = close.find(([, subcommand]) => subcommand && subcommand === rest[0]);
  if (withSubcommand) return didYouMean(withSubcommand.join(" "));
  if (mayBeBrief || rest.length > 1) return undefined;
  // "run tests" is not a typo of "runs".
  const common = rest.length ? declared.filter(({ data }) => data.startsPrompts).map(({ name }) => name) : [];
  const meant = close.find(([first = ""]) => !common.includes(first))?.[0];
  if (meant) return didYouMean(meant);
  // A capital marks a word of prose, such as "Review".
  if (rest.length || typed !== typed.toLowerCase()) return undefined;
  const switches = call.flags.filter(({ value }) => value !== undefined).map(({ name }) => `--${name}`);
  const other =
    OTHER_AGENTS_NAMES.get(typed) ??
    [...switches, ...slash.map((name) => `/${name}`)].find((name) => isTypo(typed, name.replace(/^(--|\/)/, "")));
  return other && didYouMean(other);
}

function isTypo(typed: string, name: string): boolean {
  const letters = (word: string): string => word.split("").sort().join("");
  const isShuffled = letters(typed) === letters(name);
  // Most short words are one letter from some command.
  if (typed.length <= 3) return isShuffled || (typed.length === 3 && name.length === 4 && name.startsWith(typed));
  return distance(typed, name) <= (name.length > 5 || isShuffled ? 2 : 1);
}
