import { inject, injectable } from "#kernel/api";
import type { ProviderSetup } from "#kernel/contracts/models";
import { tokenName } from "#kernel/contracts/oauth";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";
import { SETTINGS, type Settings } from "#kernel/contracts/settings";

export const KEY_VARIABLE = "SLEEPYAI_API_KEY";

/** What is known with no request, and without loading the sign-in. */
@injectable()
export class Credentials {
  constructor(
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(SETTINGS) private readonly settings: Settings,
  ) {}

  get root(): string {
    const { settings } = this;
    return (settings.get("sleepyaiServiceUrl") ?? settings.get("sleepyaiUrl")).replace(/\/+$/, "");
  }

  get accountUrl(): string {
    const { settings } = this;
    return settings.get("sleepyaiAccountUrl") ?? `${settings.get("sleepyaiUrl").replace(/\/+$/, "")}/dashboard`;
  }

  apiKey(): Promise<string | undefined> {
    return this.secrets.get(KEY_VARIABLE);
  }

  async isSignedIn(): Promise<boolean> {
    return Boolean(await this.profile());
  }

  async setup(): Promise<ProviderSetup> {
    const key = await this.apiKey();
    return key ? { uses: "key", secret: key } : { uses: "sign-in", secret: await this.profile() };
  }

  async isConnected(): Promise<boolean> {
    return Boolean(await this.apiKey()) || this.isSignedIn();
  }

  private profile(): Promise<string | undefined> {
    return this.secrets.get(tokenName("sleepyai", "profile", this.root));
  }
}
