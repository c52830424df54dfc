import { codeOf, inject, injectable, recordOf, SleepyError } from "#kernel/api";
import { CHAT_CLIENT, type ChatClient, type ChatEndpoint } from "#kernel/contracts/chat-completions";
import type { EndpointSettings } from "#kernel/contracts/generated/settings";
import { HTTP, type Http } from "#kernel/contracts/http";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import type {
  CallOptions,
  Facts,
  ModelInfo,
  ModelReply,
  ModelRequest,
  Provider,
  ProviderSetup,
} from "#kernel/contracts/models";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { addressOf, chatEndpoint, parseBaseUrl } from "./endpoint.ts";
import type { FillIn } from "./fill-in.ts";
import { findPreset } from "./presets.ts";

export const UNNAMED = "custom";
export const UNNAMED_KEY = "OPENAI_API_KEY";
const LIST_MS = 10_000;

/** One named endpoint or, with no name, the one at OPENAI_BASE_URL. */
@injectable()
export class EndpointProvider implements Provider {
  private name?: string;
  private preset?: EndpointSettings;
  /** Shared with the providers that `named` returns. */
  private shared: { fillIn?: Promise<FillIn> } = {};
  private parsed?: { text: string; url: URL };

  constructor(
    @inject(CHAT_CLIENT) private readonly client: ChatClient,
    @inject(HTTP) private readonly http: Http,
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  named(name: string): EndpointProvider {
    const provider = new EndpointProvider(this.client, this.http, this.secrets, this.scope);
    provider.name = name;
    provider.shared = this.shared;
    return provider;
  }

  /** A preset, which is connected while its usual variable is set. */
  async implied(name: string): Promise<Provider | undefined> {
    const { baseUrl, keyVariable } = (await findPreset(name, this.scope)) ?? {};
    if (!baseUrl) return undefined;
    const provider = this.named(name);
    if (keyVariable && (await this.secrets.get(keyVariable, { environmentOnly: true })))
      provider.preset = { baseUrl, keyVariable };
    return provider;
  }

  async isConnected(): Promise<boolean> {
    return this.configured() !== undefined;
  }

  describe(): Partial<ModelInfo> {
    const { url, settings } = this.resolved();
    return { address: addressOf(url), contextWindow: settings.contextWindow };
  }

  async complete(modelId: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const endpoint = await this.endpoint();
    const filled =
      request.gap && (await (await this.fillIn()).complete(endpoint, modelId, request.gap, options.signal));
    return filled ?? this.client.complete(endpoint, modelId, request, options);
  }

  async setup(): Promise<ProviderSetup> {
    const { keyHeader, keyVariable } = this.resolved().settings;
    const { baseUrl: address, key, headers = {} } = await this.endpoint();
    const secret = key ?? (keyHeader && headers[keyHeader]);
    const label = this.name ? undefined : "OpenAI-compatible server";
    return { uses: secret ? "key" : "nothing", secret, variables: keyVariable ? [keyVariable] : [], address, label };
  }

  /** Many servers list their models for anyone. The list tests a key only if it is refused without one. */
  async check(signal: AbortSignal): Promise<boolean> {
    const endpoint = await this.endpoint();
    try {
      await this.client.listModels(endpoint, signal);
    } catch (error) {
      // A server need not have a list at all.
      if (recordOf(error).details?.status === 404) return false;
      throw error;
    }
    if (!endpoint.key && !Object.keys(endpoint.headers ?? {}).length) return true;
    return this.client.listModels({ ...endpoint, key: undefined, headers: {} }, signal).then(
      () => false,
      (error: unknown) => codeOf(error) === "model.auth",
    );
  }

  async listModels(signal: AbortSignal): Promise<ModelInfo[]> {
    const { extraModels = [], fallbackModels = [], contextWindow } = this.resolved().settings;
    const endpoint = await this.endpoint();
    const reported = await this.client.listModels(endpoint, signal).catch((error: unknown): ModelInfo[] => {
      if (signal.aborted || !(extraModels.length || fallbackModels.length)) throw error;
      return [];
    });
    const added = [...new Set([...(reported.length ? [] : fallbackModels), ...extraModels])]
      .filter((id) => !reported.some((model) => model.id === id))
      .map((id): ModelInfo => ({ ...this.describe(), provider: endpoint.provider, id }));
    return [...reported, ...added].map((model) => ({ ...model, contextWindow: contextWindow ?? model.contextWindow }));
  }

  /** A server with one model leaves nothing to choose. */
  async defaultModel(): Promise<string | undefined> {
    this.resolved();
    const [only, ...others] = await this.listModels(AbortSignal.timeout(LIST_MS)).catch(() => []);
    return others.length ? undefined : only?.id;
  }

  async inspect(modelId: string, signal: AbortSignal): Promise<Facts> {
    const { inspect } = await import("./inspect.ts");
    const endpoint = await this.endpoint();
    const reported = await this.client.listModels(endpoint, signal).catch(() => []);
    const listed = reported.find(({ id }) => id === modelId);
    return inspect(endpoint, listed, modelId, this.http, signal);
  }

  private fillIn(): Promise<FillIn> {
    return (this.shared.fillIn ??= import("./fill-in.ts").then(({ FillIn }) => new FillIn(this.http)));
  }

  async embed(modelId: string, texts: string[], signal: AbortSignal): Promise<number[][]> {
    return (await import("./embed.ts")).embed(await this.endpoint(), modelId, texts, this.http, signal);
  }

  private configured(): EndpointSettings | undefined {
    const { settings } = this.scope;
    if (this.name) return settings.get("endpoints")[this.name] ?? this.preset;
    const baseUrl = settings.get("baseUrl")?.trim();
    return baseUrl ? { baseUrl, keyVariable: UNNAMED_KEY } : undefined;
  }

  private resolved(): { url: URL; settings: EndpointSettings } {
    const settings = this.configured();
    const origin = this.name ? `The baseUrl of the endpoint "${this.name}"` : "OPENAI_BASE_URL";
    if (settings) {
      if (this.parsed?.text !== settings.baseUrl)
        this.parsed = { text: settings.baseUrl, url: parseBaseUrl(settings.baseUrl, origin) };
      return { url: this.parsed.url, settings };
    }
    throw new SleepyError({
      code: "config.not-connected",
      problem: `${origin} is no longer set.`,
      next: "Connect the server again.",
      actions: [{ label: "Connect a model", command: ["login"] }],
    });
  }

  private async endpoint(): Promise<ChatEndpoint> {
    const { url, settings } = this.resolved();
    const usesStoredKey = !this.name && !(await this.secrets.get(UNNAMED_KEY, { environmentOnly: true }));
    return chatEndpoint(this.name ?? UNNAMED, url, usesStoredKey ? { baseUrl: url.href } : settings, this.secrets);
  }
}
