import { inject, injectable } from "#kernel/api";
import { HOST, type Host, SCOPE, type Scope } from "#kernel/contracts/kernel";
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
import { rootOf } from "./address.ts";
import type { Resource } from "./resource.ts";
import { addressInEnvironment, setupFor } from "./setup.ts";

@injectable()
export class AzureProvider implements Provider {
  private readonly opened = new Map<string, Promise<Resource>>();

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  /** The variables may be there for the app that the user works on, so only the setting that `login` saves counts. */
  async isConnected(): Promise<boolean> {
    return Boolean(this.scope.settings.get("azureEndpoint")?.trim());
  }

  async isAvailable(): Promise<boolean> {
    return Boolean(this.addressFor());
  }

  describe(id: string): Partial<ModelInfo> {
    return { address: `${rootOf(this.addressFor(id))}/openai/v1` };
  }

  async setup(): Promise<ProviderSetup> {
    const { root, key } = await setupFor(this.addressFor(), this.host.env, this.secrets);
    return { uses: key ? "key" : "cloud", secret: key, address: root };
  }

  async check(signal: AbortSignal): Promise<boolean> {
    await this.listModels(signal);
    return true;
  }

  async listModels(signal: AbortSignal): Promise<ModelInfo[]> {
    return (await this.open()).listModels(signal);
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    return (await this.open(id)).complete(id, request, options);
  }

  async inspect(id: string, signal: AbortSignal): Promise<Facts> {
    return (await this.open(id)).inspect(id, signal);
  }

  private addressFor(id?: string): string {
    return this.scope.settings.get("azureEndpoint")?.trim() || (addressInEnvironment(this.host.env, id) ?? "");
  }

  private async open(id?: string): Promise<Resource> {
    const setup = await setupFor(this.addressFor(id), this.host.env, this.secrets);
    const name = JSON.stringify(setup);
    const resource =
      this.opened.get(name) ?? import("./resource.ts").then(({ Resource }) => Resource.open(setup, this.scope));
    this.opened.set(name, resource);
    return resource;
  }
}
