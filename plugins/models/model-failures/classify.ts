import type { FailedRequest, ModelFailure, ModelFailureCode } from "#kernel/contracts/model-failures";
import type { Action } from "#kernel/contracts/problems";

const MESSAGE_LIMIT = 500;
const BODY_LIMIT = 20_000;

const OVERFLOW =
  /context_length_exceeded|exceed_context_size|ContextWindowExceeded|exceeds the (available )?context (window|size)|maximum (context|prompt) length|context length is only|prompt is too long|exceeds the maximum number of tokens|(longer|greater) than the context length|reduce the length of the messages|request_too_large|exceed context limit/i;
const WINDOW_SIZES = [
  /"n_ctx":\s*(\d+)/,
  /(?:context|prompt) length (?:is|of) (?:only )?(\d+)/i,
  /> (\d+) maximum/i,
  /tokens allowed \((\d+)\)/i,
  /(\d+) maximum context length/i,
  /context size \((\d+)/i,
];
const NO_CREDIT =
  /insufficient[_ ](quota|credits?|balance|funds)|billing_error|credit balance|budget has been exceeded|budget_exceeded|, limit: 0\b|reached your specified .{0,20}usage limits|key limit exceeded/i;
const BAD_KEY =
  /invalid_api_key|authentication_error|api key not valid|API_KEY_INVALID|pass a valid api key|api key expired|incorrect api key/i;
/** One request is over a whole minute's allowance, so waiting cannot help. */
const OVER_A_MINUTE = /request too large for .{0,200}tokens per min/i;
/** In a stream, where an error has no status. */
const REFUSAL = /invalid_(request|prompt|image|base64)|_policy|image_(too|parse|file)|unsupported_image|data_residency/;
const NO_TOOLS = /does not support tools|enable-auto-tool-choice|requires --jinja|support tool use/i;
const UNKNOWN_MODEL =
  /model_not_found|DeploymentNotFound|(unknown|invalid|no such) model|not a valid model|model.{0,120}(not found|does not exist|no longer available)|not_found_error|no endpoints found for/i;

const CHOOSE_MODEL: Action = { label: "Choose another model", command: ["model"] };

type Fields = Record<string, unknown>;
const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;

export function classify(failed: FailedRequest): ModelFailure {
  const raw = typeof failed.body === "string" ? failed.body : (JSON.stringify(failed.body) ?? "");
  const text = (failed.secrets ?? [])
    .reduce<string>((kept, secret) => (secret && secret.length >= 8 ? kept.replaceAll(secret, "[key]") : kept), raw)
    .slice(0, BODY_LIMIT);
  const error = errorIn(text);
  // OpenRouter says only "Provider returned error", and encloses what the provider said.
  const enclosed = isFields(error.metadata) ? error.metadata.raw : undefined;
  const message =
    wordsOf(error, text) + (typeof enclosed === "string" ? `: ${wordsOf(errorIn(enclosed), enclosed)}` : "");
  const status = failed.status ?? [error.code, error.status].map(Number).find((code) => code >= 400 && code < 600);
  const code = codeFor(status, text);
  const [what, next, actions] = advice(code, failed, status, message);
  const window = WINDOW_SIZES.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return {
    code,
    problem: `${what}${status ? ` (HTTP ${status})` : ""}${message ? `: ${message.replace(/\.$/, "")}` : ""}.`,
    next,
    actions,
    details: {
      status,
      message,
      retryAfterMs: retryDelay(failed, text),
      contextWindow: code === "model.overflow" && Number(window) > 0 ? Number(window) : undefined,
      parameter: typeof error.param === "string" ? error.param : undefined,
    },
  };
}

/** Servers send `{error: {message}}`, `{error: "text"}`, a flat `{message}`, `{detail}`, or any of them in a list. */
function errorIn(text: string): Fields {
  let body: unknown;
  try {
    body = [JSON.parse(text) as unknown].flat()[0];
  } catch {
    return { message: /<title>([^<]*)<\/title>/i.exec(text)?.[1] };
  }
  if (!isFields(body)) return {};
  return isFields(body.error) ? body.error : { ...body, message: body.message ?? body.error ?? body.detail };
}

const wordsOf = ({ message }: Fields, body: string): string => plain(typeof message === "string" ? message : body);

function plain(text: string): string {
  const line = text.replace(/[\s\x00-\x1f\x7f-\x9f]+/g, " ").trim();
  return line.length > MESSAGE_LIMIT ? `${line.slice(0, MESSAGE_LIMIT)}…` : line;
}

function codeFor(status: number | undefined, text: string): ModelFailureCode {
  if (status === 402 || NO_CREDIT.test(text)) return "model.no-credit";
  if (OVER_A_MINUTE.test(text)) return "model.overflow";
  if (status === 429 || (!status && /rate.?limit/i.test(text))) return "model.rate-limit";
  if (status === 413 || OVERFLOW.test(text)) return "model.overflow";
  if (NO_TOOLS.test(text)) return "model.no-tools";
  if (status === 401 || BAD_KEY.test(text)) return "model.auth";
  if (status && (status >= 500 || status === 408 || status === 409)) return "model.outage";
  if (UNKNOWN_MODEL.test(text)) return "model.unknown";
  if (status === 403) return /moderation|flagged/i.test(text) ? "model.rejected" : "model.auth";
  return status || REFUSAL.test(text) ? "model.rejected" : "model.outage";
}

function advice(
  code: ModelFailureCode,
  { service, modelId, header }: FailedRequest,
  status: number | undefined,
  message: string,
): [what: string, next: string, actions?: Action[]] {
  const model = modelId ? `"${modelId}"` : "the model";
  const testModel: Action = { label: "Test the model", command: ["doctor", ...(modelId ? [modelId] : [])] };
  switch (code) {
    case "model.overflow":
      return [
        `The conversation is too long for ${model}`,
        "Compact the conversation, start a new thread, or choose a model with a larger context window.",
        [{ label: "Compact the conversation", command: ["compact"] }],
      ];
    case "model.rate-limit":
      return [`${service} is limiting requests`, 'Wait and then continue the thread, or set "fallbackModel".'];
    case "model.auth":
      return [
        `${service} did not accept the key or sign-in`,
        "Sign in again, or correct the key in your environment.",
        [{ label: "Sign in", command: ["login"] }],
      ];
    case "model.no-credit":
      return [
        `The account at ${service} has no credit left`,
        "Add credit, or choose another provider's model.",
        [CHOOSE_MODEL],
      ];
    case "model.unknown":
      return [
        `${service} could not find ${model}`,
        "Choose one of the available models.",
        [CHOOSE_MODEL, { label: "List the models", command: ["models"] }],
      ];
    case "model.no-tools":
      return [
        `${service} does not support tools for ${model}`,
        'Test the model, so that SleepyCode describes the tools in the prompt instead. Or set "toolCalling" to false.',
        [CHOOSE_MODEL, testModel],
      ];
    case "model.outage":
      return [`${service} failed`, 'Continue the thread when the service is back, or set "fallbackModel".'];
  }
  const location = header?.("location");
  if (location)
    return [`${service} has moved to ${plain(location)}`, "If you trust that address, use it as the base URL."];
  // OpenRouter also answers 404 when none of a model's providers fits the request.
  if ((status === 404 || status === 405) && !/no endpoints|no allowed providers/i.test(message))
    return [`${service} has no such API`, "Check the base URL. Most end in /v1."];
  return [`${service} refused the request`, "Test the model, or choose another model.", [testModel, CHOOSE_MODEL]];
}

function retryDelay({ header }: FailedRequest, text: string): number | undefined {
  const after = header?.("retry-after") ?? "";
  const delays = [
    Number.parseFloat(header?.("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after.trim()) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ];
  return delays.find((delay) => delay >= 0);
}
