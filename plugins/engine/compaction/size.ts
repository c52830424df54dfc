import type { ThreadEvent } from "#kernel/contracts/events";
import type { Message, ModelRequest } from "#kernel/contracts/models";

const CHARS_PER_TOKEN = 4;
const IMAGE_CHARS = 6000;
const FRAME_CHARS = 60;

const toolSizes = new WeakMap<object, number>();

/** The part of a request that no compaction can shrink. */
export function fixedChars({ system, tools }: ModelRequest): number {
  const size = toolSizes.get(tools) ?? JSON.stringify(tools).length;
  toolSizes.set(tools, size);
  return system.length + size;
}

export function messageChars(messages: readonly Message[]): number {
  let size = 0;
  for (const message of messages) {
    size += FRAME_CHARS + message.text.length;
    if (message.role !== "assistant") size += IMAGE_CHARS * (message.images?.length ?? 0);
    else for (const call of message.calls) size += FRAME_CHARS + call.arguments.length;
  }
  return size;
}

/** The server's count for the last request, plus an estimate of what came after, where that exceeds the estimate. */
export function tokensOf(request: ModelRequest, events: readonly ThreadEvent[]): number {
  const estimate = (fixedChars(request) + messageChars(request.messages)) / CHARS_PER_TOKEN;
  const last = events.findLast(({ type }) => type === "assistant" || type.startsWith("compaction"));
  if (last?.type !== "assistant" || !last.usage) return Math.ceil(estimate);
  const since = request.messages.slice(
    Math.max(
      0,
      request.messages.findLastIndex(({ role }) => role === "assistant"),
    ),
  );
  return Math.ceil(Math.max(estimate, last.usage.input + messageChars(since) / CHARS_PER_TOKEN));
}

/** Keeps the start and the end, in whole characters. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.max(1, (limit - 40) >> 1);
  const [head, tail] = [
    text.slice(0, half).replace(/[\ud800-\udbff]$/, ""),
    text.slice(-half).replace(/^[\udc00-\udfff]/, ""),
  ];
  return `${head}\n[${text.length - head.length - tail.length} characters left out]\n${tail}`;
}
