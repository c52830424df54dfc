import type { PluginContext } from "#kernel/api";
import { HOST } from "#kernel/contracts/kernel";
import { WEB_CLIENT } from "#kernel/contracts/web-client";
import { linkTo } from "./addresses.ts";

export function activate(context: PluginContext): void {
  context.provide(WEB_CLIENT, { linkTo: async (threadId) => linkTo(await context.scope.get(HOST), threadId) });
}
