import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, inject, injectable, recordOf, SleepyError } from "#kernel/api";
import { SleepyApi } from "./api.ts";
import { Credentials, type SignIn } from "./credentials.ts";
import { asSleepyAiError, signedOut } from "./failures.ts";
import { fieldsOf, numberOf, textOf } from "./fields.ts";

const RENEW_WITHIN_MS = 10 * 60_000;
const USUAL_LIFE_SECONDS = 3600;
const RETRY_DELAYS_MS = [1000, 2000];
/** After a refresh that did not get through, or gave a short-lived token, not every request tries again. */
const REST_MS = 60_000;

export function signInFrom(reply: unknown, before?: SignIn): SignIn {
  const fields = fieldsOf(reply);
  const access = textOf(fields.access_token);
  if (!access)
    throw new SleepyError({
      code: "model.outage",
      problem: "SleepyAI's response contained no token.",
      next: "Try again.",
    });
  return {
    access,
    refresh: textOf(fields.refresh_token) ?? before?.refresh,
    expiresAt: Date.now() + (numberOf(fields.expires_in) ?? USUAL_LIFE_SECONDS) * 1000,
    email: textOf(fields.email) ?? before?.email,
    plan: textOf(fields.tier) ?? before?.plan,
  };
}

/** Sends requests with the user's key or token, and renews the token when needed. */
@injectable()
export class AuthSession {
  private renewing?: Promise<SignIn>;
  private renewedAt = 0;

  constructor(
    @inject(SleepyApi) private readonly api: SleepyApi,
    @inject(Credentials)
    private readonly credentials: Credentials,
  ) {}

  /** Runs a request with a live token. If the token is refused, it is renewed and the request is sent once more. */
  async authorised<Result>(request: (token: string) => Promise<Result>): Promise<Result> {
    const attempt = (token: string): Promise<Result> =>
      request(token).catch((error: unknown) => {
        throw asSleepyAiError(error, this.credentials.accountUrl);
      });
    const key = await this.credentials.apiKey();
    if (key) return attempt(key);
    const token = await this.liveToken();
    return attempt(token).catch(async (error: unknown) => {
      if (codeOf(error) !== "model.auth") throw error;
      return attempt((await this.renew(token)).access);
    });
  }

  get(path: string, signal: AbortSignal): Promise<unknown> {
    return this.authorised((bearer) => this.api.request(this.credentials.root + path, { bearer, signal }));
  }

  private async liveToken(): Promise<string> {
    const { access, refresh, expiresAt } = await this.stored();
    const now = Date.now();
    if (!refresh || expiresAt - now > RENEW_WITHIN_MS || now - this.renewedAt < REST_MS) return access;
    // The old token may still do, and its refusal is handled like any other.
    return this.renew(access).then(
      (renewed) => renewed.access,
      () => access,
    );
  }

  private async stored(): Promise<SignIn> {
    const signIn = await this.credentials.read();
    if (signIn) return signIn;
    throw signedOut("You are not signed in to SleepyAI.");
  }

  private renew(stale: string): Promise<SignIn> {
    this.renewing ??= this.credentials
      .locked(async () => {
        const current = await this.stored();
        // Another process has renewed it in the meantime.
        if (current.access !== stale) return current;
        const renewed = signInFrom(await this.exchange(current.refresh), current);
        await this.credentials.write(renewed);
        return renewed;
      })
      .finally(() => {
        this.renewing = undefined;
        this.renewedAt = Date.now();
      });
    return this.renewing;
  }

  /** It takes no signal: a refresh that is cancelled halfway would lose the only valid token. */
  private async exchange(refreshToken: string | undefined): Promise<unknown> {
    const expired = signedOut("Your SleepyAI sign-in has expired.");
    if (!refreshToken) throw expired;
    const url = `${this.credentials.root}/api/auth/token/refresh`;
    for (let tries = 0; ; tries++) {
      try {
        return await this.api.request(url, { body: { refresh_token: refreshToken } });
      } catch (error) {
        const status = recordOf(error).details?.status;
        if (status === 400 || status === 401 || status === 403) throw expired;
        const delay = RETRY_DELAYS_MS[tries];
        if (!delay) throw error;
        await sleep(delay);
      }
    }
  }
}
