import type { PluginContext } from "#kernel/api";
import { CHAT_CLIENT } from "#kernel/contracts/chat-completions";
import { ChatCompletionsClient } from "./client.ts";

export function activate(context: PluginContext): void {
  context.provide(CHAT_CLIENT, context.create(ChatCompletionsClient));
}
