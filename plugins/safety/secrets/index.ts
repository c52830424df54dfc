import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { SECRETS } from "#kernel/contracts/secrets";
import { Keys } from "./keys.ts";

export function activate(context: PluginContext): void {
  const keys = context.create(Keys);
  context.provide(SECRETS, keys);
  context.bind(COMMAND_LIST, "share-keys", async (input) => (await import("./share.ts")).shareKeys(keys, input));
  context.bind(HEALTH_CHECKS, "keys", async () => (await import("./health.ts")).checkKeys(keys));
}
