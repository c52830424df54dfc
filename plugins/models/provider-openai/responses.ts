import { recordOf } from "#kernel/api";
import type { ChatClient, ChatEndpoint, EventRequest } from "#kernel/contracts/chat-completions";
import type { ModelFailureDetails } from "#kernel/contracts/model-failures";
import type { CallOptions, ModelReply, ModelRequest, OptionalParameters } from "#kernel/contracts/models";
import type { Settings } from "#kernel/contracts/settings";
import { inputOf } from "./input.ts";
import { readReply } from "./reply.ts";

/** Reasoning that was encrypted for another organisation's key. */
function isStaleReasoning(error: unknown): boolean {
  const { status, message = "" } = (recordOf(error).details ?? {}) as ModelFailureDetails;
  return status === 400 && /encrypted.content(?! is not supported)/i.test(message);
}

/** Sends requests to OpenAI's Responses API. */
export class ResponsesClient {
  constructor(
    private readonly client: ChatClient,
    private readonly parameters: OptionalParameters,
    private readonly settings: Settings,
  ) {}

  complete(endpoint: ChatEndpoint, id: string, request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const { run, signal } = options;
    const settings = run?.settings ?? this.settings;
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

    const attempt = (refused: string[], replaysReasoning: boolean): Promise<ModelReply> => {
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
      return this.client.stream(endpoint, { path: "/responses", modelId: id, body, read }, signal);
    };

    return this.parameters.negotiate({
      model: { provider: "openai", id },
      run,
      optional: () => wanted.map(([key]) => key),
      send: (refused) =>
        attempt(refused, true).catch((error: unknown) => {
          if (isStaleReasoning(error)) return attempt(refused, false);
          throw error;
        }),
    });
  }
}
