import type { ChatEndpoint } from "#kernel/contracts/chat-completions";
import type { Http } from "#kernel/contracts/http";
import type { Gap, ModelReply } from "#kernel/contracts/models";
import { headersOf } from "./endpoint.ts";

const MAX_TOKENS = 128;
const TEMPERATURE = 0.1;
/** Statuses that say nothing of what the server can do. */
const TRANSIENT_STATUSES = new Set([401, 408, 429, 502, 503, 504]);

/** By the model's name: the text before the prefix, the suffix and the middle, then other tokens that end a reply. */
const TEMPLATES: [RegExp, string[]][] = [
  [
    /qwen.*coder/i,
    ["<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|fim_pad|>", "<|file_sep|>", "<|endoftext|>"],
  ],
  [/codegemma/i, ["<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|file_separator|>"]],
  [/starcoder|stable-?code/i, ["<fim_prefix>", "<fim_suffix>", "<fim_middle>", "<file_sep>", "<|endoftext|>"]],
  [/code-?llama/i, ["<PRE> ", " <SUF>", " <MID>", "<EOT>"]],
  [/deepseek-?coder/i, ["<｜fim▁begin｜>", "<｜fim▁hole｜>", "<｜fim▁end｜>", "<｜end▁of▁sentence｜>"]],
];

interface FillInApi {
  name: string;
  /** From the base URL's path. */
  path(base: string): string;
  body: object;
}

interface Answer {
  content?: unknown;
  choices?: { text?: unknown; message?: { content?: unknown } }[];
  tokens_evaluated?: number;
  tokens_predicted?: number;
  usage?: { prompt_tokens?: number; completion_tokens?: number };
}

/** Some gateways take `suffix` and ignore it, so only models named for code are tried that way. */
function apisFor(model: string, { before, after }: Gap): FillInApi[] {
  const common = { model, temperature: TEMPERATURE, stream: false };
  const completion = (name: string, path: string, fields: object): FillInApi => ({
    name,
    path: (base) => base + path,
    body: { ...common, max_tokens: MAX_TOKENS, ...fields },
  });
  const apis: FillInApi[] = [
    {
      name: "llama.cpp",
      path: (base) => base.replace(/(\/v1)?$/, "/infill"),
      body: { ...common, input_prefix: before, input_suffix: after, n_predict: MAX_TOKENS },
    },
  ];
  // Ollama takes an empty suffix for an ordinary prompt.
  const sides = { prompt: before, suffix: after || "\n" };
  if (/codestral/i.test(model)) apis.push(completion("mistral", "/fim/completions", sides));
  if (/code(?!x)/i.test(model)) apis.push(completion("suffix", "/completions", sides));
  const [prefix, suffix, middle, ...stop] = TEMPLATES.find(([pattern]) => pattern.test(model))?.[1] ?? [];
  if (prefix)
    apis.push(completion("template", "/completions", { prompt: `${prefix}${before}${suffix}${after}${middle}`, stop }));
  return apis;
}

/** Finds a server's fill-in-the-middle API by trying each, and does not ask again for one that was refused. */
export class FillIn {
  private readonly refused = new Set<string>();

  constructor(private readonly http: Http) {}

  /** Undefined when a chat request is needed instead, which also reports any connection error. */
  async complete(
    endpoint: ChatEndpoint,
    model: string,
    gap: Gap,
    signal: AbortSignal,
  ): Promise<ModelReply | undefined> {
    const headers = headersOf(endpoint);
    for (const api of apisFor(model, gap)) {
      const key = `${endpoint.baseUrl} ${model} ${api.name}`;
      if (this.refused.has(key)) continue;
      const url = new URL(endpoint.baseUrl);
      url.pathname = api.path(url.pathname.replace(/\/$/, ""));
      const body = JSON.stringify(api.body);
      const response = await this.http
        .fetchBounded(url, { method: "POST", headers, body, signal, redirect: "manual" })
        .catch(() => undefined);
      const answer = (await response?.json().catch(() => undefined)) as Answer | null | undefined;
      signal.throwIfAborted();
      if (!response) return undefined;
      const reply = response.ok && answer ? replyOf(answer, `${endpoint.provider}/${model}`) : undefined;
      if (reply) return reply;
      if (!TRANSIENT_STATUSES.has(response.status)) this.refused.add(key);
    }
    return undefined;
  }
}

function replyOf(
  { content, choices, usage, tokens_evaluated, tokens_predicted }: Answer,
  model: string,
): ModelReply | undefined {
  const text = choices?.[0]?.text ?? choices?.[0]?.message?.content ?? content;
  if (typeof text !== "string") return undefined;
  const [input, output = 0] = [usage?.prompt_tokens ?? tokens_evaluated, usage?.completion_tokens ?? tokens_predicted];
  return { text, calls: [], finish: "stop", model, usage: input === undefined ? undefined : { input, output } };
}
