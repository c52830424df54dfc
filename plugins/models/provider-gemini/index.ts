import { inject, injectable, type PluginContext } from "#kernel/api";
import { CHAT_CLIENT, type ChatClient, type ChatEndpoint, GEMINI_REQUESTS } from "#kernel/contracts/chat-completions";
import { LOGINS } from "#kernel/contracts/logins";
import {
  type CallOptions,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  type Provider,
  PROVIDERS,
} from "#kernel/contracts/models";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";
import { adjust } from "./body.ts";

const KEY = "GEMINI_API_KEY";
const CHAT_MODEL = /^(gemini|gemma)-(?!.*(embedding|image|tts|audio|live))/;

@injectable()
class GeminiProvider implements Provider {
  constructor(
    @inject(CHAT_CLIENT) private readonly client: ChatClient,
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async isConnected(): Promise<boolean> {
    return Boolean(await this.findKey());
  }

  async check(signal: AbortSignal): Promise<boolean> {
    await this.listModels(signal);
    return true;
  }

  async listModels(signal: AbortSignal, key?: string): Promise<ModelInfo[]> {
    return (await this.client.listModels(await this.endpoint(key), signal))
      .map((model) => ({ ...model, id: model.id.replace(/^models\//, "") }))
      .filter(({ id }) => CHAT_MODEL.test(id));
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    return this.client.complete(await this.endpoint(), id, request, options);
  }

  /** GOOGLE_API_KEY comes last, because it may be a key for another of Google's services. */
  private async findKey(): Promise<string | undefined> {
    return (await this.secrets.get(KEY)) ?? this.secrets.get("GOOGLE_API_KEY", { environmentOnly: true });
  }

  private async endpoint(key?: string): Promise<ChatEndpoint> {
    return {
      provider: "gemini",
      label: "Gemini",
      baseUrl: this.settings.get("geminiBaseUrl"),
      key: key ?? (await this.findKey()),
      adjust,
    };
  }
}

export function activate(context: PluginContext): void {
  const provider = context.create(GeminiProvider);
  context.provide(GEMINI_REQUESTS, { adjust });
  context.bind(PROVIDERS, "gemini", provider);
  context.bind(LOGINS, "gemini", {
    provider: "gemini",
    label: "Gemini",
    keyVariable: KEY,
    check: (key, signal) => provider.listModels(signal, key),
  });
}
