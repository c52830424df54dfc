import type {
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
  ResponseOutputItem,
} from "openai/resources/responses/responses";
import type { Image, Message } from "#kernel/contracts/models";
import { callsIn, textIn } from "./reply.ts";

/** Nothing is stored at OpenAI, so `model` gets its own items back whole: encrypted reasoning, phases and all. */
export function inputOf(messages: Message[], model: string | undefined): ResponseInputItem[] {
  return messages.flatMap((message): ResponseInputItem[] => {
    if (message.role === "user") return [{ role: "user", content: contentOf(message) }];
    if (message.role === "tool")
      return [{ type: "function_call_output", call_id: message.callId, output: contentOf(message) }];
    const { text, calls, replay } = message;
    const items = (replay && replay.model === model ? replay.data : []) as ResponseOutputItem[];
    const idsOf = (each: { id: string }[]): string => each.map(({ id }) => id).join();
    if ((text || calls.length) && idsOf(callsIn(items)) === idsOf(calls) && textIn(items).trim() === text.trim())
      return items as ResponseInputItem[];
    return [
      ...(text ? [{ role: "assistant" as const, content: text }] : []),
      ...calls.map(({ id, ...call }) => ({ type: "function_call" as const, call_id: id, ...call })),
    ];
  });
}

function contentOf({
  text,
  images,
}: {
  text: string;
  images?: Image[];
}): string | (ResponseInputText | ResponseInputImage)[] {
  if (!images?.length) return text;
  const pictures = images.map(({ mediaType, base64 }): ResponseInputImage => ({
    type: "input_image",
    detail: "auto",
    image_url: `data:${mediaType};base64,${base64}`,
  }));
  return [{ type: "input_text", text }, ...pictures];
}
