import { SleepyError } from "#kernel/api";
import type { CallOptions, Message, ModelReply, ModelRequest } from "#kernel/contracts/models";
import type { Settings } from "#kernel/contracts/settings";
import type { Chat, HistoryItem } from "./llama-types.ts";

const LEAST_REPLY_TOKENS = 256;
/** The runtime forgets old messages when the window fills up, so a reply ends this far short of it. */
const MARGIN_TOKENS = 32;
/** The runtime's own default always takes the likeliest token, and that sends small models into loops. */
const TEMPERATURE = 0.6;

export async function generate(
  chat: Chat,
  model: string,
  { system, messages }: ModelRequest,
  settings: Settings,
  { signal, onDelta }: CallOptions,
): Promise<ModelReply> {
  const history: HistoryItem[] = [
    ...(system ? [{ type: "system" as const, text: system }] : []),
    ...messages.map(itemOf),
    { type: "model", response: [] },
  ];
  const { contextSize, tokenMeter } = chat.sequence;
  const input = chat.chatWrapper
    .generateContextState({ chatHistory: history })
    .contextText.tokenize(chat.model.tokenizer).length;
  const room = contextSize - input - MARGIN_TOKENS;
  if (room < LEAST_REPLY_TOKENS)
    throw new SleepyError({
      code: "model.overflow",
      problem: `The conversation (${input} tokens) leaves no room for an answer in the ${contextSize}-token context window of ${model}.`,
      next: 'Compact the conversation, start a new thread, or increase "localContextWindow".',
      actions: [{ label: "Compact the conversation", command: ["compact"] }],
      details: { contextWindow: contextSize },
    });

  const [readBefore, writtenBefore] = [tokenMeter.usedInputTokens, tokenMeter.usedOutputTokens];
  const [penalty, presencePenalty] = [settings.get("repetitionPenalty"), settings.get("presencePenalty")];
  let reasoning = "";
  const { response, metadata } = await chat.generateResponse(history, {
    signal,
    maxTokens: Math.min(room, settings.get("maxOutputTokens") ?? room),
    temperature: settings.get("temperature") ?? TEMPERATURE,
    topP: settings.get("topP"),
    topK: settings.get("topK"),
    minP: settings.get("minP"),
    repeatPenalty: penalty || presencePenalty ? { penalty: penalty ?? 1, presencePenalty } : false,
    onResponseChunk({ type, text }) {
      if (type === "segment") reasoning += text;
      if (text) onDelta?.({ type: type === "segment" ? "reasoning-delta" : "text-delta", text });
    },
  });
  // The meter counts the prompt's last token as output.
  const read = tokenMeter.usedInputTokens - readBefore + 1;
  return {
    text: response,
    reasoning: reasoning || undefined,
    calls: [],
    finish: metadata.stopReason === "maxTokens" ? "length" : "stop",
    model,
    usage: {
      input,
      output: tokenMeter.usedOutputTokens - writtenBefore,
      cacheRead: Math.max(input - read, 0) || undefined,
    },
  };
}

/** Calls and their results are text by now. */
function itemOf(message: Message): HistoryItem {
  if (message.role === "assistant") return { type: "model", response: [message.text] };
  return {
    type: "user",
    text: message.images?.length ? `${message.text}\n[An image, which this model cannot see.]` : message.text,
  };
}
