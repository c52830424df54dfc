import { inject, injectable, SleepyError } from "#kernel/api";
import { type CommandInput, type CommandResult, isDismissed } from "#kernel/contracts/commands";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { SEARCH_ENGINES } from "#kernel/contracts/web-search";

@injectable()
export class SearchKeyCommand {
  constructor(@inject(SECRETS) private readonly secrets: Secrets) {}

  async run({ args, dialogs, workspace }: CommandInput): Promise<CommandResult> {
    const keyed = (await workspace.contributions(SEARCH_ENGINES)).filter(({ data }) => data.keyVariables?.length);
    const names = keyed.map(({ name }) => name);
    const name =
      args[0]?.toLowerCase() ??
      (await dialogs.pick(
        "Which search engine is the key for?",
        names.map((value) => ({ value, label: value })),
      ));
    const variable = keyed.find((engine) => engine.name === name)?.data.keyVariables?.[0];
    if (!variable)
      throw new SleepyError({
        code: "usage.search-key",
        problem: `Choose one of these search engines: ${names.join(", ")}.`,
      });
    const key = (await dialogs.input(`API key for ${name}`, { secret: true }))?.trim();
    if (isDismissed(key, dialogs)) return {};
    if (!key)
      throw new SleepyError({
        code: "usage.search-key",
        problem: "No key was entered.",
        next: `Enter a key, or set the ${variable} environment variable.`,
      });
    await this.secrets.set(variable, key);
    return { text: `The key for ${name} was saved.`, json: { name } };
  }
}
