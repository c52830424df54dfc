import { didYouMean, SleepyError } from "#kernel/api";
import type { Choice, CommandInput, CommandResult } from "#kernel/contracts/commands";

export const CANCELLED: CommandResult = { text: "Nothing was changed.", exitCode: 1 };

/** The choice that the command's argument names, else the only one, else the one that the user picks. */
export async function choose(
  command: string,
  question: string,
  choices: Choice[],
  { args: [typed], dialogs }: CommandInput,
): Promise<string | undefined> {
  const values = choices.map(({ value }) => value);
  if (!typed && values.length === 1) return values[0];
  if (!typed && dialogs.interactive) return dialogs.pick(question, choices);
  const named = values.find((value) => value.toLowerCase() === typed?.toLowerCase());
  if (named) return named;
  throw new SleepyError({
    code: `usage.${command}`,
    problem: typed ? `"${typed}" is not one of the choices.${didYouMean(typed, values)}` : question,
    next: `Pass one of these as the argument: ${values.join(", ")}.`,
    actions: [{ label: "Show usage", command: ["help", command] }],
  });
}
