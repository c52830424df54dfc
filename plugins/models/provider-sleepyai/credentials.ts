import { join } from "node:path";
import { inject, injectable, SleepyError } from "#kernel/api";
import { HOST, type Host, SCOPE, type Scope } from "#kernel/contracts/kernel";
import { LOCKS } from "#kernel/contracts/locks";
import { SECRETS, type Secrets } from "#kernel/contracts/secrets";

const VERSION = 1;
/** Longer than a refresh with all its tries. */
const LOCK_WAIT_MS = 45_000;
/** In the order of writing: the refresh token is the one that cannot be had again. */
const PARTS = ["refresh", "access", "profile"] as const;

export interface SignIn {
  access: string;
  refresh?: string;
  /** Epoch milliseconds. */
  expiresAt: number;
  email?: string;
  plan?: string;
}

/** Each token is a secret of its own, so that it is redacted wherever it shows. They are tied to the service's origin. */
@injectable()
export class Credentials {
  constructor(
    @inject(SECRETS) private readonly secrets: Secrets,
    @inject(HOST) private readonly host: Host,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  get root(): string {
    const { settings } = this.scope;
    return (settings.get("sleepyaiServiceUrl") ?? settings.get("sleepyaiUrl")).replace(/\/+$/, "");
  }

  get accountUrl(): string {
    const { settings } = this.scope;
    return settings.get("sleepyaiAccountUrl") ?? `${settings.get("sleepyaiUrl").replace(/\/+$/, "")}/dashboard`;
  }

  apiKey(): Promise<string | undefined> {
    return this.secrets.get("SLEEPYAI_API_KEY");
  }

  async isConnected(): Promise<boolean> {
    return Boolean((await this.apiKey()) ?? (await this.secrets.get(this.nameOf("access"))));
  }

  async read(): Promise<SignIn | undefined> {
    const [refresh, access, profile] = await Promise.all(PARTS.map((part) => this.secrets.get(this.nameOf(part))));
    if (!access) return undefined;
    const { version, ...known } = JSON.parse(profile ?? "{}") as Partial<SignIn> & { version?: number };
    return { expiresAt: 0, ...(version === VERSION && known), access, refresh };
  }

  async write({ access, refresh, ...rest }: SignIn): Promise<void> {
    const values = { refresh, access, profile: JSON.stringify({ version: VERSION, ...rest }) };
    for (const part of PARTS) {
      const value = values[part];
      await (value ? this.secrets.set(this.nameOf(part), value) : this.secrets.delete(this.nameOf(part)));
    }
  }

  async clear(): Promise<void> {
    for (const part of PARTS) await this.secrets.delete(this.nameOf(part));
  }

  /** Every change is made under one lock for all processes, since a refresh token works only once. */
  async locked<Result>(change: () => Promise<Result>): Promise<Result> {
    const folder = join(this.host.home, "locks", "sleepyai");
    const lock = await (await this.scope.get(LOCKS)).acquire(folder, LOCK_WAIT_MS);
    if ("holder" in lock)
      throw new SleepyError({
        code: "model.outage",
        problem: `Process ${lock.holder.pid} is still renewing the SleepyAI sign-in.`,
        next: "Try again in a moment.",
      });
    return change().finally(lock.release);
  }

  private nameOf(part: string): string {
    return `sleepyai ${part} ${new URL(this.root).origin}`;
  }
}
