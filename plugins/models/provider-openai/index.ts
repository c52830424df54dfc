import type { PluginContext } from "#kernel/api";
import { CHAT_CLIENT, type ChatEndpoint } from "#kernel/contracts/chat-completions";
import { LOGINS } from "#kernel/contracts/logins";
import { type ModelInfo, PROVIDERS } from "#kernel/contracts/models";
import { SECRETS } from "#kernel/contracts/secrets";

const KEY = "OPENAI_API_KEY";
/** Every newer model takes tools together with reasoning only through the Responses API. */
const CHAT_MODEL = /^(ft:)?(gpt-[34]|chatgpt-)/;
const NOT_FOR_CHAT =
  /audio|realtime|live|transcribe|tts|whisper|image|dall-e|sora|embedding|moderation|instruct|search|davinci|babbage/;

export function activate(context: PluginContext): void {
  const { settings } = context.scope;
  const client = context.get(CHAT_CLIENT);
  /** Beside OPENAI_BASE_URL, the key in the environment is that server's, and OpenAI must not see it. */
  const findKey = (): Promise<string | undefined> =>
    context.get(SECRETS).get(KEY, { storedOnly: !isSameServer(settings.get("baseUrl"), settings.get("openaiApiUrl")) });
  const endpoint = async (key?: string): Promise<ChatEndpoint> => ({
    provider: "openai",
    label: "OpenAI",
    baseUrl: settings.get("openaiApiUrl"),
    key: key ?? (await findKey()),
    adjust: ({ top_k: _k, min_p: _p, repetition_penalty: _r, repeat_penalty: _l, max_tokens, ...body }) => ({
      ...body,
      max_completion_tokens: max_tokens,
    }),
  });
  const listModels = async (signal: AbortSignal, key?: string): Promise<ModelInfo[]> =>
    (await client.listModels(await endpoint(key), signal)).filter(({ id }) => !NOT_FOR_CHAT.test(id));

  context.bind(PROVIDERS, "openai", {
    isConnected: async () => Boolean(await findKey()),
    listModels,
    complete: async (id, request, options) =>
      CHAT_MODEL.test(id)
        ? client.complete(await endpoint(), id, request, options)
        : (await import("./responses.ts")).respond(context, await endpoint(), id, request, options),
  });
  context.bind(LOGINS, "openai", {
    provider: "openai",
    label: "OpenAI",
    keyVariable: KEY,
    check: (key, signal) => listModels(signal, key),
  });
}

function isSameServer(custom: string | undefined, own: string): boolean {
  return !custom?.trim() || (URL.canParse(custom) && new URL(custom).origin === new URL(own).origin);
}
