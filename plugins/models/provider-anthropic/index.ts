import type { PluginContext } from "#kernel/api";
import { LOGINS } from "#kernel/contracts/logins";
import { PROVIDERS } from "#kernel/contracts/models";
import { SECRETS } from "#kernel/contracts/secrets";
import type { Client } from "./client.ts";

const KEY = "ANTHROPIC_API_KEY";

export function activate(context: PluginContext): void {
  const secrets = context.get(SECRETS);
  const client = async (key?: string): Promise<Client> =>
    new (await import("./client.ts")).Client(context, key ?? (await secrets.get(KEY)) ?? "");

  context.bind(PROVIDERS, "anthropic", {
    isConnected: async () => Boolean(await secrets.get(KEY)),
    listModels: async (signal) => (await client()).listModels(signal),
    complete: async (id, request, options) => (await client()).complete(id, request, options),
    inspect: async (id, signal) => ({
      contextWindow: (await (await client()).listModels(signal)).find((model) => model.id === id)?.contextWindow,
    }),
  });
  context.bind(LOGINS, "anthropic", {
    provider: "anthropic",
    label: "Anthropic",
    keyVariable: KEY,
    check: async (key, signal) => (await client(key)).listModels(signal),
  });
}
