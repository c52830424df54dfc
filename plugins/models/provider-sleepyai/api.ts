import { inject, injectable, SleepyError } from "#kernel/api";
import { HTTP, type Http } from "#kernel/contracts/http";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import { MODEL_FAILURES } from "#kernel/contracts/model-failures";

export const SERVICE = "SleepyAI";
const TIMEOUT_MS = 10_000;

interface ApiRequest {
  bearer?: string;
  /** Makes it a POST. Every body is JSON, the OAuth ones too. */
  body?: Record<string, string>;
  signal?: AbortSignal;
}

@injectable()
export class SleepyApi {
  constructor(
    @inject(HTTP) private readonly http: Http,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  /** Fails with the codes of model-failures.ts. */
  async request(url: string, { bearer, body, signal }: ApiRequest): Promise<unknown> {
    const timeout = AbortSignal.timeout(TIMEOUT_MS);
    let response: Response;
    let text: string;
    try {
      response = await this.http.fetchBounded(url, {
        method: body ? "POST" : "GET",
        headers: {
          ...(bearer && { authorization: `Bearer ${bearer}` }),
          ...(body && { "content-type": "application/json" }),
        },
        body: body && JSON.stringify(body),
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      throw new SleepyError((await this.scope.get(MODEL_FAILURES)).unreachable(SERVICE, cause));
    }
    try {
      if (response.ok) return JSON.parse(text);
    } catch {
      // A page from a proxy on the way, which is reported like any other failure.
    }
    const { status, headers } = response;
    const secrets = [bearer, body?.refresh_token, body?.code, body?.device_code];
    const failed = { service: SERVICE, status, header: (name: string) => headers.get(name), body: text, secrets };
    throw new SleepyError((await this.scope.get(MODEL_FAILURES)).classify(failed));
  }
}
