// Finds the sign-in method for what the user typed or picked.
import { didYouMean, SleepyError } from "#kernel/api";
import type { Choice, CommandInput } from "#kernel/contracts/commands";
import type { LoginData } from "#kernel/contracts/generated/login";
import type { ProviderData } from "#kernel/contracts/generated/provider";
import type { Contribution, Scope } from "#kernel/contracts/kernel";
import { firstLogins, isSecondary, type KeyLogin, type Login, LOGINS, MORE_LOGINS } from "#kernel/contracts/logins";
import { EDITOR_PROVIDER, PROVIDERS } from "#kernel/contracts/models";

type Method = Contribution<LoginData, Login | KeyLogin>;
type Owner = Contribution<ProviderData, unknown>;

export interface Found {
  method: Method;
  provider?: string;
}

const QUESTION = "How do you want to connect a model?";
/** The method that connects presets. */
const ENDPOINT = "endpoint";

const simplified = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** "Moonshot (Kimi)" also answers to each of its parts. */
const titlesOf = ({ title }: LoginData): string[] => [title, ...title.split(/[()]/)].map(simplified).filter(Boolean);

export function choiceOf({ name, title, description, endpoint }: LoginData): Choice {
  const address = endpoint && URL.canParse(endpoint.baseUrl) ? new URL(endpoint.baseUrl).host : undefined;
  return { value: name, label: title, description: description ?? address };
}

export class Methods {
  private constructor(
    private readonly methods: Method[],
    private readonly providers: Owner[],
    private readonly scope: Scope,
  ) {}

  static async of(scope: Scope): Promise<Methods> {
    return new Methods(await scope.contributions(LOGINS), await scope.contributions(PROVIDERS), scope);
  }

  /** Undefined when the user cancelled. */
  async choose({ args: [typed], dialogs }: CommandInput): Promise<Found | undefined> {
    if (typed && simplified(typed) !== MORE_LOGINS) return this.named(typed.trim());
    const all = this.methods.map(({ data }) => data);
    if (all.length > 1 && !dialogs.interactive) throw this.usageError(QUESTION);
    let name = typed ? MORE_LOGINS : all[0]?.name;
    if (!typed && all.length > 1) name = await dialogs.pick(QUESTION, firstLogins(all).map(choiceOf));
    if (name === MORE_LOGINS) name = await dialogs.pick("Which provider?", all.filter(isSecondary).map(choiceOf));
    const method = this.methods.find((each) => each.name === name);
    return method && this.withProvider(method);
  }

  /** As in a model's name, the user's own names come first. */
  private named(typed: string): Found {
    const isTyped = (name: string): boolean => name.toLowerCase() === typed.toLowerCase();
    const method =
      this.methods.find(({ name }) => isTyped(name)) ??
      this.methods.find(({ data }) => titlesOf(data).includes(simplified(typed)));
    for (const owner of this.providers) {
      const provider = this.namesIn(owner).find(isTyped);
      if (provider && typed !== ENDPOINT) return { method: this.methodOf(owner), provider };
    }
    if (method && !method.data.endpoint) return this.withProvider(method);
    const owner = this.providers.find(({ name }) => isTyped(name));
    if (owner) return { method: this.methodOf(owner), provider: owner.name };
    if (method) return this.withProvider(method);
    if (isTyped(EDITOR_PROVIDER))
      throw new SleepyError({
        code: "usage.login",
        problem: "VS Code's models can be connected and used only in SleepyCode's chat in VS Code.",
        next: "Connect them in that chat, or connect another provider here.",
        actions: [{ label: "Connect another provider", command: ["login"] }],
      });
    throw this.usageError(`"${typed}" is not one of the choices.${didYouMean(typed, this.names())}`);
  }

  private withProvider(method: Method): Found {
    if (method.data.endpoint) {
      const connector = this.methods.find(({ name }) => name === ENDPOINT);
      if (connector) return { method: connector, provider: method.name };
      throw new SleepyError({
        code: "usage.login",
        problem: `${method.data.title} needs the plugin provider-endpoints, which is not loaded.`,
        actions: [{ label: "Enable it", command: ["plugins", "enable", "provider-endpoints"] }],
      });
    }
    const own = this.providers.filter(({ plugin, data }) => plugin === method.plugin && !data.namedBy);
    return { method, provider: (own.length === 1 ? own[0] : own.find(({ name }) => name === method.name))?.name };
  }

  private methodOf({ name, plugin, data: { keyVariables = [] } }: Owner): Method {
    const method = this.methods.find((each) => each.plugin === plugin && !each.data.endpoint);
    if (method) return method;
    throw new SleepyError({
      code: "usage.login",
      problem: `The provider "${name}" has no sign-in.`,
      next: keyVariables.length
        ? `Put its key in the environment variable ${keyVariables.join(" or ")}.`
        : `Check the settings of its plugin, ${plugin}.`,
    });
  }

  private namesIn({ data: { namedBy } }: Owner): string[] {
    return Object.keys((namedBy && this.scope.settings.get(namedBy)) || {});
  }

  private names(): string[] {
    const endpoints = this.providers.flatMap((owner) => this.namesIn(owner));
    return [...new Set([...endpoints, ...this.methods.map(({ name }) => name)])];
  }

  private usageError(problem: string): SleepyError {
    return new SleepyError({
      code: "usage.login",
      problem,
      next: `Pass one of these as the argument: ${this.names().join(", ")}.`,
      actions: [{ label: "Show usage", command: ["help", "login"] }],
    });
  }
}
