import { inject, injectable, SleepyError } from "#kernel/api";
import type { ChatClient, ChatEndpoint } from "#kernel/contracts/chat-completions";
import { HTTP, type Http, type StreamedResponse } from "#kernel/contracts/http";
import { HOST, type Host, SCOPE, type Scope } from "#kernel/contracts/kernel";
import { MODEL_FAILURES, type ModelFailure, type ModelFailures } from "#kernel/contracts/model-failures";
import {
  type CallOptions,
  MODEL_FACTS,
  type ModelFacts,
  type ModelInfo,
  type ModelReply,
  type ModelRequest,
} from "#kernel/contracts/models";
import { refusedParameter, without } from "./parameters.ts";
import { type Body, requestBody } from "./request-body.ts";
import { readReply, ServerError, textOf } from "./stream.ts";

/**
 * A chat request uses the SDK's types and event decoder over `http.post`. The SDK's client would load Node's fetch,
 * which alone takes longer than the rest of start-up.
 */
@injectable()
export class Client implements ChatClient {
  constructor(
    @inject(HTTP) private readonly http: Http,
    @inject(MODEL_FACTS) private readonly facts: ModelFacts,
    @inject(SCOPE) private readonly scope: Scope,
    @inject(HOST) private readonly host: Host,
  ) {}

  async complete(endpoint: ChatEndpoint, id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const model = { provider: endpoint.provider, id, address: addressOf(endpoint) };
    const name = `${endpoint.provider}/${id}`;
    const standard = requestBody(id, name, request, options.run?.settings ?? this.scope.settings);
    const wanted = endpoint.adjust?.(standard) ?? standard;
    const known = this.facts.of(model).refused ?? [];
    for (let refused = known; ;) {
      const body = without(wanted, refused);
      try {
        const reply = await this.send(endpoint, id, body, options);
        // Only an answer shows that the parameter was to blame.
        if (refused !== known) await this.facts.remember(model, { refused });
        return reply;
      } catch (error) {
        const parameter = refusedParameter(error, body);
        if (!parameter || refused.includes(parameter)) throw error;
        refused = [...refused, parameter];
        const text = `${name} refused the parameter "${parameter}", so the request is sent again without it.`;
        options.run?.log.append({ type: "notice", level: "info", text });
      }
    }
  }

  async listModels(endpoint: ChatEndpoint, signal: AbortSignal): Promise<ModelInfo[]> {
    const { listModels } = await import("./model-list.ts");
    const failures = await this.scope.get(MODEL_FAILURES);
    const connection = { ...endpoint, headers: this.headersFor(endpoint), address: addressOf(endpoint) };
    return listModels(connection, this.http, failures, signal);
  }

  private headersFor({ key, headers = {} }: ChatEndpoint): Record<string, string> {
    return {
      "user-agent": `sleepycode/${this.host.version}`,
      ...(key && { authorization: `Bearer ${key}` }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    };
  }

  private async send(endpoint: ChatEndpoint, modelId: string, body: Body, options: CallOptions): Promise<ModelReply> {
    const { signal } = options;
    const service = endpoint.label ?? addressOf(endpoint);
    const failed = { service, modelId, secrets: [endpoint.key, ...Object.values(endpoint.headers ?? {})] };
    const failure = async (describe: (failures: ModelFailures) => ModelFailure): Promise<SleepyError> => {
      signal.throwIfAborted();
      return new SleepyError(describe(await this.scope.get(MODEL_FAILURES)));
    };
    const url = new URL(endpoint.baseUrl);
    url.pathname = `${url.pathname.replace(/\/+$/, "")}/chat/completions`;
    const headers = { "content-type": "application/json", ...this.headersFor(endpoint) };

    let response: StreamedResponse;
    try {
      response = await this.http.post(url.href, { headers, body: JSON.stringify(body), signal });
    } catch (cause) {
      throw await failure((failures) => failures.unreachable(service, cause));
    }
    const { status } = response;
    if (status >= 300 || response.header("content-type")?.includes("text/html")) {
      const text = await textOf(response.body).catch(() => "");
      const header = (name: string): string | undefined => response.header(name);
      throw await failure((failures) => failures.classify({ ...failed, status, header, body: text }));
    }
    let reply: ModelReply | undefined;
    try {
      reply = await readReply(response, `${endpoint.provider}/${modelId}`, endpoint, options);
    } catch (cause) {
      throw await failure((failures) =>
        cause instanceof ServerError
          ? failures.classify({ ...failed, body: cause.body })
          : failures.interrupted(service, cause),
      );
    }
    if (!reply) throw await failure((failures) => failures.interrupted(service));
    return reply;
  }
}

/** The base URL without the parts that may hold a secret. */
function addressOf({ baseUrl }: ChatEndpoint): string {
  const { origin, pathname } = new URL(baseUrl);
  return origin + pathname.replace(/\/+$/, "");
}
