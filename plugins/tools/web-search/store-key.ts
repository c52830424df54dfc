import { SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Secrets } from "#kernel/contracts/secrets";
import { SEARCH_ENGINES } from "#kernel/contracts/web-search";

export async function storeKey(secrets: Secrets, { args, dialogs, workspace }: CommandInput): Promise<CommandResult> {
  const keyed = (await workspace.contributions(SEARCH_ENGINES)).filter(({ data }) => data.keyVariables?.length);
  const names = keyed.map(({ name }) => name);
  const name =
    args[0]?.toLowerCase() ??
    (await dialogs.pick(
      "Which engine?",
      names.map((value) => ({ value, label: value })),
    ));
  const variable = keyed.find((engine) => engine.name === name)?.data.keyVariables?.[0];
  if (!variable) throw new SleepyError({ code: "usage.search-key", problem: `Name one of ${names.join(", ")}.` });
  const key = (await dialogs.input(`The key for ${name}`, { secret: true }))?.trim();
  if (!key)
    throw new SleepyError({
      code: "usage.search-key",
      problem: "No key was given.",
      next: `Type one, or set ${variable}.`,
    });
  await secrets.set(variable, key);
  return { text: `The key for ${name} is stored.`, json: { name } };
}
