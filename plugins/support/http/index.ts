import type { PluginContext } from "#kernel/api";
import { HTTP } from "#kernel/contracts/http";
import { HttpClient } from "./client.ts";

export function activate(context: PluginContext): void {
  const client = context.create(HttpClient);
  context.provide(HTTP, client);
  context.onDispose(() => client.close());
}
