import { inject, injectable, type PluginContext } from "#kernel/api";
import { HTTP, type Http } from "#kernel/contracts/http";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import { LOGINS } from "#kernel/contracts/logins";
import {
  type CallOptions,
  type Facts,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
  OPTIONAL_PARAMETERS,
  type OptionalParameters,
  type Provider,
  PROVIDERS,
} from "#kernel/contracts/models";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import type { AnthropicClient } from "./client.ts";

const KEY = "ANTHROPIC_API_KEY";

@injectable()
class AnthropicProvider implements Provider {
  constructor(
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(HTTP) private readonly http: Http,
    @inject(OPTIONAL_PARAMETERS) private readonly parameters: OptionalParameters,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  async isConnected(): Promise<boolean> {
    return Boolean(await this.secrets.get(KEY));
  }

  async listModels(signal: AbortSignal, key?: string): Promise<ModelInfo[]> {
    return (await this.client(key)).listModels(signal);
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    return (await this.client()).complete(id, request, options);
  }

  async inspect(id: string, signal: AbortSignal): Promise<Facts> {
    return { contextWindow: (await this.listModels(signal)).find((model) => model.id === id)?.contextWindow };
  }

  /** The SDK is large, so it is loaded on first use. */
  private async client(key?: string): Promise<AnthropicClient> {
    const { AnthropicClient } = await import("./client.ts");
    return new AnthropicClient(this.http, this.parameters, this.scope, key ?? (await this.secrets.get(KEY)) ?? "");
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
  });
}
