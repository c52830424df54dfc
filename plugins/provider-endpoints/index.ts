import type { PluginContext } from "#kernel/api";
import { PROVIDERS } from "#kernel/contracts/models";
import { EndpointProvider } from "./provider.ts";

export function activate(context: PluginContext): void {
  context.bind(PROVIDERS, "custom", new EndpointProvider(context));
}
