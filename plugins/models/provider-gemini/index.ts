import type { PluginContext } from "#kernel/api";
import { CHAT_CLIENT, type ChatEndpoint } from "#kernel/contracts/chat-completions";
import { LOGINS } from "#kernel/contracts/logins";
import { type ModelInfo, PROVIDERS } from "#kernel/contracts/models";
import { SECRETS } from "#kernel/contracts/secrets";
import { adjust } from "./body.ts";

const KEY = "GEMINI_API_KEY";
const CHAT_MODEL = /^(gemini|gemma)-(?!.*(embedding|image|tts|audio|live))/;

export function activate(context: PluginContext): void {
  const secrets = context.get(SECRETS);
  const client = context.get(CHAT_CLIENT);
  const endpoint = async (key?: string): Promise<ChatEndpoint> => ({
    provider: "gemini",
    label: "Gemini",
    baseUrl: context.scope.settings.get("geminiBaseUrl"),
    key: key ?? (await secrets.get(KEY)),
    adjust,
  });
  const listModels = async (signal: AbortSignal, key?: string): Promise<ModelInfo[]> =>
    (await client.listModels(await endpoint(key), signal))
      .map((model) => ({ ...model, id: model.id.replace(/^models\//, "") }))
      .filter(({ id }) => CHAT_MODEL.test(id));

  context.bind(PROVIDERS, "gemini", {
    isConnected: async () => Boolean(await secrets.get(KEY)),
    listModels,
    complete: async (id, request, options) => client.complete(await endpoint(), id, request, options),
  });
  context.bind(LOGINS, "gemini", {
    provider: "gemini",
    label: "Gemini",
    keyVariable: KEY,
    check: (key, signal) => listModels(signal, key),
  });
}
