import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
  ChatCompletionTool,
} from "openai/resources/chat/completions";
import { isJsonObject } from "#kernel/api";
import type { Image, Message, ModelRequest } from "#kernel/contracts/models";
import type { Settings } from "#kernel/contracts/settings";
import type { ChatReplay } from "./reply-builder.ts";

export type Body = Record<string, unknown>;

interface FixedPart {
  system: string;
  opening: ChatCompletionMessageParam[];
  tools: ChatCompletionTool[];
}

// These give the same objects at each step, by which `encode` knows them. Nothing may change one.
const fixedParts = new WeakMap<ModelRequest["tools"], FixedPart>();
const made = new WeakMap<Message, { model: string; wire: ChatCompletionMessageParam }>();

/** A setting that is not set is undefined here, and so absent from the JSON. */
export function requestBody(id: string, name: string, request: ModelRequest, settings: Settings): Body {
  const { tools, opening } = fixedPartOf(request);
  const standard: ChatCompletionCreateParamsStreaming = {
    model: id,
    messages: wireMessages(opening, request.messages, name),
    tools: tools.length ? tools : undefined,
    stream: true,
    stream_options: { include_usage: true },
    temperature: settings.get("temperature"),
    top_p: settings.get("topP"),
    presence_penalty: settings.get("presencePenalty"),
    max_tokens: settings.get("maxOutputTokens"),
    reasoning_effort: settings.get("reasoningEffort"),
  };
  return {
    ...standard,
    top_k: settings.get("topK"),
    min_p: settings.get("minP"),
    repetition_penalty: settings.get("repetitionPenalty"),
    // The name that llama.cpp and LM Studio read.
    repeat_penalty: settings.get("repetitionPenalty"),
  };
}

function fixedPartOf({ system, tools }: ModelRequest): FixedPart {
  const known = fixedParts.get(tools);
  if (known?.system === system) return known;
  const part: FixedPart = {
    system,
    opening: system ? [{ role: "system", content: system }] : [],
    tools: tools.map(({ name, description, input }) => ({
      type: "function",
      function: { name, description, parameters: input },
    })),
  };
  fixedParts.set(tools, part);
  return part;
}

function wireMessages(
  opening: ChatCompletionMessageParam[],
  messages: ModelRequest["messages"],
  model: string,
): ChatCompletionMessageParam[] {
  const wire = [...opening];
  // A tool result holds only text, and nothing may come between the results of one step.
  let pictures: ChatCompletionContentPart[] = [];
  messages.forEach((message, index) => {
    let known = made.get(message);
    if (known?.model !== model) made.set(message, (known = { model, wire: wireMessage(message, model) }));
    wire.push(known.wire);
    if (message.role === "tool") {
      if (message.images?.length) pictures.push(...parts(`From ${message.name}:`, message.images));
      if (pictures.length && messages[index + 1]?.role !== "tool") {
        wire.push({ role: "user", content: pictures });
        pictures = [];
      }
    }
  });
  return wire;
}

function wireMessage(message: Message, model: string): ChatCompletionMessageParam {
  if (message.role === "assistant") return assistantMessage(message, model);
  if (message.role === "tool") return { role: "tool", tool_call_id: message.callId, content: message.text };
  return { role: "user", content: message.images?.length ? parts(message.text, message.images) : message.text };
}

function parts(text: string, images: Image[]): ChatCompletionContentPart[] {
  const pictures = images.map(({ mediaType, base64 }) => ({
    type: "image_url" as const,
    image_url: { url: `data:${mediaType};base64,${base64}` },
  }));
  return text ? [{ type: "text", text }, ...pictures] : pictures;
}

function assistantMessage(message: Extract<Message, { role: "assistant" }>, model: string): ChatCompletionMessageParam {
  if (!message.calls.length) return { role: "assistant", content: message.text };
  const replay = (message.replay?.model === model ? message.replay.data : {}) as ChatReplay;
  return {
    role: "assistant",
    content: message.text,
    ...(replay.reasoningContent && { reasoning_content: message.reasoning ?? "" }),
    ...replay.fields,
    tool_calls: message.calls.map((call, index) => ({
      id: call.id,
      type: "function",
      // Servers parse the arguments in the history, and one broken call would fail every later request.
      function: { name: call.name, arguments: isJsonObject(call.arguments) ? call.arguments : "{}" },
      extra_content: replay.callExtras?.[index] ?? undefined,
    })),
  };
}
