import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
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
import type { Bedrock } from "./bedrock.ts";
import { setupFrom } from "./setup.ts";

@injectable()
export class BedrockProvider implements Provider {
  private opened?: { setup: string; bedrock: Promise<Bedrock> };

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  /** Most AWS credentials are not meant for Bedrock, so only the setting that `login` saves counts. */
  async isConnected(): Promise<boolean> {
    return Boolean(this.scope.settings.get("bedrockRegion") ?? this.scope.settings.get("bedrockProfile"));
  }

  async isAvailable(): Promise<boolean> {
    return Object.keys(this.host.env).some((name) => name.startsWith("AWS_")) || existsSync(join(homedir(), ".aws"));
  }

  async setup(): Promise<ProviderSetup> {
    const { key, region, profile, runtimeUrl } = await setupFrom(this.scope.settings, this.host.env, this.secrets);
    return { uses: key ? "key" : "cloud", secret: key ?? `${profile} ${region}`, address: runtimeUrl };
  }

  async check(signal: AbortSignal): Promise<boolean> {
    await this.listModels(signal);
    return true;
  }

  async listModels(signal: AbortSignal): Promise<ModelInfo[]> {
    return (await this.open()).listModels(signal);
  }

  async complete(id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    return (await this.open()).complete(id, request, options);
  }

  async inspect(id: string, signal: AbortSignal): Promise<Facts> {
    return (await this.open()).inspect(id, signal);
  }

  /** Loads the AWS SDK. Credentials are kept until the setup changes. */
  private async open(): Promise<Bedrock> {
    const setup = await setupFrom(this.scope.settings, this.host.env, this.secrets);
    if (this.opened?.setup !== JSON.stringify(setup)) {
      const bedrock = import("./bedrock.ts").then(({ Bedrock }) => Bedrock.open(setup, this.scope));
      this.opened = { setup: JSON.stringify(setup), bedrock };
    }
    return this.opened.bedrock;
  }
}
