import { codeOf, inject, injectable, recordOf, SleepyError } from "#kernel/api";
import { CHAT_CLIENT, type ChatClient, type ChatEndpoint } from "#kernel/contracts/chat-completions";
import type { CommandInput } from "#kernel/contracts/commands";
import type { EndpointSettings } from "#kernel/contracts/generated/settings";
import type { Connection, Login } from "#kernel/contracts/logins";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";
import { addressOf, chatEndpoint, parseBaseUrl, storedKeyName } from "./endpoint.ts";

const USUAL_PORTS: Record<string, string> = {
  11434: "ollama",
  1234: "lmstudio",
  8080: "llamacpp",
  8000: "vllm",
  4000: "litellm",
};
const VALID_NAME = /^[a-z0-9]+([._-][a-z0-9]+)*$/i;

const textOption = ({ options }: CommandInput, name: string): string | undefined => options[name]?.toString();
const usageError = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "usage.login", problem, next });

@injectable()
export class EndpointLogin implements Login {
  constructor(
    @inject(CHAT_CLIENT) private readonly client: ChatClient,
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async connect(input: CommandInput): Promise<Connection | undefined> {
    const { dialogs, workspace } = input;
    const typed =
      textOption(input, "url") ??
      (await dialogs.input("The server's base URL", { initial: "http://localhost:11434/v1" }));
    if (!typed && !dialogs.interactive) throw usageError("The server's address is missing.", "Add --url URL.");
    if (!typed) return undefined;
    const url = parseBaseUrl(typed, "The base URL");
    if (url.username || url.password)
      throw usageError("The base URL contains a password.", "Enter the password as the API key instead.");
    const name = textOption(input, "name") ?? this.nameFor(url);
    if (!VALID_NAME.test(name))
      throw usageError(`"${name}" is not a valid endpoint name.`, "Use letters, digits and hyphens.");

    const keyVariable = textOption(input, "key-variable");
    const asks = dialogs.interactive && !keyVariable;
    const key = asks
      ? (await dialogs.input("The server's API key (leave empty if it needs none)", { secret: true }))?.trim()
      : "";
    if (key === undefined) return undefined;

    const before = this.settings.get("endpoints")[name];
    const sameServer = originOf(before) === url.origin;
    const settings: EndpointSettings = { ...(sameServer && before), baseUrl: url.href };
    if (key || keyVariable) settings.keyVariable = keyVariable;
    const secrets = key ? withSecret(this.secrets, storedKeyName(name, url), key) : this.secrets;
    const { baseUrl, ids } = await this.discover(await chatEndpoint(name, url, settings, secrets), input);
    const id = await this.chooseModel(ids, input);
    if (!id) return undefined;

    if (!sameServer) await this.forgetKey(name);
    if (key) await this.secrets.set(storedKeyName(name, url), key);
    if (!ids.includes(id)) settings.extraModels = [...new Set([...(settings.extraModels ?? []), id])];
    await workspace.saveSetting(["endpoints", name], { ...settings, baseUrl });
    return { model: `${name}/${id}`, text: `Connected ${addressOf(new URL(baseUrl))} as "${name}".` };
  }

  async connected(): Promise<string[]> {
    return Object.keys(this.settings.get("endpoints"));
  }

  async disconnect(name: string, { workspace }: CommandInput): Promise<void> {
    await this.forgetKey(name);
    await workspace.saveSetting(["endpoints", name], undefined);
  }

  private async forgetKey(name: string): Promise<void> {
    const origin = originOf(this.settings.get("endpoints")[name]);
    if (origin) await this.secrets.delete(storedKeyName(name, new URL(origin)));
  }

  private nameFor(url: URL): string {
    const endpoints = this.settings.get("endpoints");
    const known = Object.keys(endpoints).find((name) => originOf(endpoints[name]) === url.origin);
    const domain = /([a-z][a-z0-9]*)\.[a-z]+$/.exec(url.hostname)?.[1];
    const base = domain ?? USUAL_PORTS[url.port] ?? "server";
    let name = base;
    for (let number = 2; name in endpoints; number++) name = `${base}-${number}`;
    return known ?? name;
  }

  /** Tries `/v1` too, which people often leave out. A server that lists no models can still be used by id. */
  private async discover(
    endpoint: ChatEndpoint,
    { dialogs, signal }: CommandInput,
  ): Promise<{ baseUrl: string; ids: string[] }> {
    dialogs.progress("Asking the server for its models");
    const guesses = new URL(endpoint.baseUrl).pathname === "/" ? [new URL("/v1", endpoint.baseUrl).href] : [];
    let why = "The server lists no models.";
    for (const baseUrl of [...guesses, endpoint.baseUrl]) {
      try {
        const ids = (await this.client.listModels({ ...endpoint, baseUrl }, signal)).map(({ id }) => id);
        if (ids.length) return { baseUrl, ids: ids.sort() };
      } catch (error) {
        if (signal.aborted) throw error;
        const { problem, details } = recordOf(error);
        if (codeOf(error) === "model.auth" || details?.unreachable)
          throw usageError(
            problem,
            "Nothing was saved. Check the address and the key, and that the server is running.",
          );
        why = `The server's models could not be listed. ${problem}`;
      }
    }
    dialogs.inform(why);
    return { baseUrl: endpoint.baseUrl, ids: [] };
  }

  private async chooseModel(ids: string[], { dialogs }: CommandInput): Promise<string | undefined> {
    if (this.settings.origin("model") === "flag") return this.settings.get("model");
    if (ids.length === 1) return ids[0];
    if (!dialogs.interactive)
      throw usageError(
        "No model is selected.",
        `Add --model ID${ids.length ? `, such as ${ids.slice(0, 5).join(", ")}` : ""}.`,
      );
    if (!ids.length) return (await dialogs.input("The model's id"))?.trim();
    return dialogs.pick(
      "Which model?",
      ids.map((id) => ({ value: id, label: id })),
    );
  }
}

function originOf(settings: EndpointSettings | undefined): string | undefined {
  return settings && URL.canParse(settings.baseUrl) ? new URL(settings.baseUrl).origin : undefined;
}

/** The key is tried before it is stored. */
function withSecret(secrets: Secrets, name: string, value: string): Pick<Secrets, "get"> {
  return { get: async (asked, options) => (asked === name ? value : secrets.get(asked, options)) };
}
