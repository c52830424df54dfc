import { inject, injectable, isJsonObject } from "#kernel/api";
import {
  MODEL_FACTS,
  type ModelFacts,
  type ModelMiddleware,
  type ModelReply,
  type ToolDefinition,
} from "#kernel/contracts/models";
import { LiveFilter, MARKUP } from "./live-filter.ts";

/** The parsers are loaded only for a reply that needs them. */
@injectable()
export class TextRepair {
  constructor(@inject(MODEL_FACTS) private readonly facts: ModelFacts) {}

  readonly middleware: ModelMiddleware = (next) => async (model, request, options) => {
    const inPrompt = request.tools.length > 0 && (model.info.toolsInPrompt ?? this.facts.of(model.info).toolsInPrompt);
    const sent = inPrompt ? (await import("./tools-in-prompt.ts")).withToolsInPrompt(request) : request;
    const filter = new LiveFilter((delta) => options.onDelta?.(delta));
    const raw = await next(model, sent, {
      ...options,
      onDelta(delta) {
        options.onActivity?.();
        filter.add(delta);
      },
    });
    const reply = await withMarkupRead(raw, request.tools);
    filter.finish(reply);
    return reply.calls.every((call) => isJsonObject(call.arguments))
      ? reply
      : (await import("./read-reply.ts")).withRepairedArguments(reply);
  };
}

async function withMarkupRead(reply: ModelReply, tools: ToolDefinition[]): Promise<ModelReply> {
  const answer = reply.text.trim() || reply.calls.length ? reply.text : (reply.reasoning ?? "");
  const suspect = MARKUP.test(answer) || /\{\s*["'](name|type|function)["']/.test(answer);
  return suspect ? (await import("./read-reply.ts")).readMarkup(reply, tools) : reply;
}
