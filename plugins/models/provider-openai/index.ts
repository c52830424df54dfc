import { inject, injectable, type PluginContext } from "#kernel/api";
import { CHAT_CLIENT, type ChatClient, type ChatEndpoint } from "#kernel/contracts/chat-completions";
import { LOGINS } from "#kernel/contracts/logins";
import {
  type CallOptions,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  type Provider,
  PROVIDERS,
  type ProviderSetup,
} from "#kernel/contracts/models";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";

const KEY = "OPENAI_API_KEY";
/** Every newer model takes tools together with reasoning only through the Responses API. */
const CHAT_MODEL = /^(ft:)?(gpt-[34]|chatgpt-)/;
const NOT_FOR_CHAT =
  /audio|realtime|live|transcribe|tts|whisper|image|dall-e|sora|embedding|moderation|instruct|search|davinci|babbage/;

@injectable()
class OpenAiProvider implements Provider {
  constructor(
    @inject(CHAT_CLIENT) private readonly client: ChatClient,
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async isConnected(): Promise<boolean> {
    return Boolean(await this.findKey());
  }

  async setup(): Promise<ProviderSetup> {
    return { uses: "key", secret: await this.findKey(), variables: this.readsVariable() ? [KEY] : [] };
  }

  async check(signal: AbortSignal): Promise<boolean> {
    await this.listModels(signal);
    return true;
  }

  async listModels(signal: AbortSignal, key?: string): Promise<ModelInfo[]> {
    return (await this.client.listModels(await this.endpoint(key), signal)).filter(({ id }) => !NOT_FOR_CHAT.test(id));
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const api = CHAT_MODEL.test(id) ? "chat-completions" : "responses";
    return this.client.complete({ ...(await this.endpoint()), api }, id, request, options);
  }

  /** When OPENAI_BASE_URL is set, the key in the environment belongs to that server and must not be sent to OpenAI. */
  readsVariable(): boolean {
    return isSameServer(this.settings.get("baseUrl"), this.settings.get("openaiApiUrl"));
  }

  private findKey(): Promise<string | undefined> {
    return this.secrets.get(KEY, { storedOnly: !this.readsVariable() });
  }

  private async endpoint(key?: string): Promise<ChatEndpoint> {
    return {
      provider: "openai",
      label: "OpenAI",
      baseUrl: this.settings.get("openaiApiUrl"),
      key: key ?? (await this.findKey()),
      adjust: ({ top_k: _k, min_p: _p, repetition_penalty: _r, repeat_penalty: _l, max_tokens, ...body }) => ({
        ...body,
        max_completion_tokens: max_tokens,
      }),
    };
  }
}

export function activate(context: PluginContext): void {
  const provider = context.create(OpenAiProvider);
  context.bind(PROVIDERS, "openai", provider);
  context.bind(LOGINS, "openai", {
    provider: "openai",
    label: "OpenAI",
    keyVariable: KEY,
    check: (key, signal) => provider.listModels(signal, key),
    variableInUse: async () => (provider.readsVariable() ? KEY : undefined),
  });
}

function isSameServer(custom: string | undefined, own: string): boolean {
  return !custom?.trim() || (URL.canParse(custom) && new URL(custom).origin === new URL(own).origin);
}
