import { type PluginContext, recordOf } from "#kernel/api";
import { CHAT_CLIENT, type ChatEndpoint, type EventRequest } from "#kernel/contracts/chat-completions";
import { type CallOptions, type ModelReply, type ModelRequest, OPTIONAL_PARAMETERS } from "#kernel/contracts/models";
import { inputOf } from "./input.ts";
import { readReply } from "./reply.ts";

/** Reasoning that was encrypted for another organisation's key. */
const STALE_REASONING = /\(HTTP 400\).*encrypted.content(?! is not supported)/i;

export function respond(
  context: PluginContext,
  endpoint: ChatEndpoint,
  id: string,
  request: ModelRequest,
  options: CallOptions,
): Promise<ModelReply> {
  const { run, signal } = options;
  const settings = run?.settings ?? context.scope.settings;
  const name = `openai/${id}`;
  const wanted = Object.entries({
    temperature: settings.get("temperature"),
    top_p: settings.get("topP"),
    max_output_tokens: settings.get("maxOutputTokens"),
    prompt_cache_key: run?.thread.id,
    effort: settings.get("reasoningEffort"),
    summary: "auto",
    include: ["reasoning.encrypted_content"],
  }).filter(([, value]) => value !== undefined);
  const tools = request.tools.map(({ input, ...tool }) => ({
    type: "function",
    ...tool,
    parameters: input,
    strict: false,
  }));
  const read: EventRequest["read"] = (events) => readReply(events, name, options);

  function attempt(refused: string[], replaysReasoning: boolean): Promise<ModelReply> {
    const { effort, summary, ...rest } = Object.fromEntries(wanted.filter(([key]) => !refused.includes(key)));
    const body = {
      model: id,
      instructions: request.system || undefined,
      input: inputOf(request.messages, replaysReasoning ? name : undefined),
      tools: tools.length ? tools : undefined,
      reasoning: effort || summary ? { effort, summary } : undefined,
      store: false,
      stream: true,
      ...rest,
    };
    return context.get(CHAT_CLIENT).stream(endpoint, { path: "/responses", modelId: id, body, read }, signal);
  }

  return context.get(OPTIONAL_PARAMETERS).negotiate({
    model: { provider: "openai", id },
    run,
    optional: () => wanted.map(([key]) => key),
    send: (refused) =>
      attempt(refused, true).catch((error: unknown) => {
        if (STALE_REASONING.test(recordOf(error).problem)) return attempt(refused, false);
        throw error;
      }),
  });
}
