import { inject, injectable, type PluginContext } from "#kernel/api";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import { LOGINS } from "#kernel/contracts/logins";
import { MESSAGES_CLIENT } from "#kernel/contracts/messages-api";
import {
  type CallOptions,
  type Facts,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  type Provider,
  PROVIDERS,
  type ProviderSetup,
} from "#kernel/contracts/models";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import type { AnthropicEndpoint, Credentials } from "./sdk.ts";

const KEY = "ANTHROPIC_API_KEY";
const TOKEN = "ANTHROPIC_AUTH_TOKEN";
const SUBSCRIPTION_TOKEN = /^sk-ant-oat/;

@injectable()
class AnthropicProvider implements Provider {
  constructor(
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  async isConnected(): Promise<boolean> {
    const { key, token } = await this.credentials();
    return Boolean(key ?? token);
  }

  async whyNotConnected(): Promise<string | undefined> {
    return SUBSCRIPTION_TOKEN.test((await this.secrets.get(TOKEN, { environmentOnly: true })) ?? "")
      ? `${TOKEN} is ignored: it is the token of a Claude subscription, which Anthropic allows only in its own apps.`
      : undefined;
  }

  async setup(): Promise<ProviderSetup> {
    const { key, token } = await this.credentials();
    return { uses: "key", secret: token ?? key };
  }

  async check(signal: AbortSignal): Promise<boolean> {
    await this.listModels(signal);
    return true;
  }

  async listModels(signal: AbortSignal, key?: string): Promise<ModelInfo[]> {
    return (await this.endpoint(key)).listModels(await this.scope.get(MESSAGES_CLIENT), signal);
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    return (await this.scope.get(MESSAGES_CLIENT)).complete(await this.endpoint(), id, request, options);
  }

  async inspect(id: string, signal: AbortSignal): Promise<Facts> {
    return { contextWindow: (await this.listModels(signal)).find((model) => model.id === id)?.contextWindow };
  }

  async variableInUse(): Promise<string> {
    const hasGateway = this.scope.settings.origin("anthropicBaseUrl") !== "default";
    return hasGateway && (await this.credentials()).token ? TOKEN : KEY;
  }

  /** The SDK is large, so it is loaded on first use. */
  private async endpoint(key?: string): Promise<AnthropicEndpoint> {
    const { AnthropicEndpoint } = await import("./sdk.ts");
    return new AnthropicEndpoint(this.scope.settings, key ? { key } : await this.credentials());
  }

  private async credentials(): Promise<Credentials> {
    const found = await this.secrets.get(TOKEN, { environmentOnly: true });
    const token = found && SUBSCRIPTION_TOKEN.test(found) ? undefined : found;
    // A saved key is Anthropic's, and is not for a gateway that has a token of its own.
    if (token && this.scope.settings.origin("anthropicBaseUrl") !== "default")
      return { token, key: await this.secrets.get(KEY, { environmentOnly: true }) };
    const key = await this.secrets.get(KEY);
    return key ? { key } : { token };
  }
}

export function activate(context: PluginContext): void {
  const provider = context.create(AnthropicProvider);
  context.bind(PROVIDERS, "anthropic", provider);
  context.bind(LOGINS, "anthropic", {
    provider: "anthropic",
    label: "Anthropic",
    keyVariable: KEY,
    check: (key, signal) => provider.listModels(signal, key),
    variableInUse: () => provider.variableInUse(),
  });
}
