import { _iterSSEMessages as serverEvents } from "openai/core/streaming";
import { SleepyError } from "#kernel/api";
import type { ChatEndpoint } from "#kernel/contracts/chat-completions";
import { type StreamedResponse, TOO_LARGE } from "#kernel/contracts/http";
import type { CallOptions, ModelReply } from "#kernel/contracts/models";
import { type Chunk, ReplyBuilder } from "./reply-builder.ts";

const WHOLE_BODY_LIMIT = 16 * 1024 * 1024;

/** An error that came after HTTP 200. */
export class ServerError extends Error {
  constructor(readonly body: unknown) {
    super("The server sent an error.");
  }
}

/** Undefined when the stream ended before the answer did. */
export async function readReply(
  events: AsyncIterable<string>,
  model: string,
  { omitsFinishReason }: Pick<ChatEndpoint, "omitsFinishReason">,
  { onDelta, onActivity }: Pick<CallOptions, "onDelta" | "onActivity">,
): Promise<ModelReply | undefined> {
  const builder = new ReplyBuilder(model, onDelta);
  let done = false;
  try {
    for await (const data of events) {
      if ((done = data.startsWith("[DONE]"))) break;
      const chunk = parseChunk(data);
      if (chunk.error || chunk.object === "error" || chunk.choices?.[0]?.error)
        throw new ServerError(chunk.choices?.[0]?.error ?? chunk);
      // A chunk that only names the role may come long before the model has read the prompt.
      if (Object.entries(chunk.choices?.[0]?.delta ?? {}).some(([key, value]) => key !== "role" && value))
        onActivity?.();
      builder.add(chunk);
    }
  } catch (error) {
    // After the finish reason, only the usage is lost.
    if (!builder.finished || error instanceof ServerError) throw error;
  }
  return builder.finished || (done && (omitsFinishReason || builder.hasWholeCalls())) ? builder.reply() : undefined;
}

function parseChunk(data: string): Chunk {
  try {
    return (JSON.parse(data) as Chunk | null) ?? {};
  } catch {
    throw new Error("a part of it was not JSON");
  }
}

export async function* payloads(response: StreamedResponse): AsyncGenerator<string> {
  // Some servers ignore `stream` and answer all at once; others stream under this type.
  const whole = response.header("content-type")?.includes("application/json") ? await textOf(response.body) : undefined;
  if (whole?.trimStart().startsWith("{")) return yield* [whole, "[DONE]"];
  const body = closed(whole === undefined ? response.body : [whole]);
  for await (const { data, raw } of serverEvents({ body } as unknown as Response, new AbortController())) {
    const error = raw.find((line) => line.startsWith("error:"));
    if (error) throw new ServerError(error.slice("error:".length));
    if (data.trim()) yield data;
  }
}

/** Ends with an empty event, without which the decoder would keep an unterminated last one to itself. */
async function* closed(body: AsyncIterable<Uint8Array> | string[]): AsyncGenerator<Uint8Array | string> {
  yield* body;
  yield "\n\nevent: end\n\n";
}

export async function textOf(body: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    if ((size += chunk.length) > WHOLE_BODY_LIMIT)
      throw new SleepyError({ code: TOO_LARGE, problem: "the reply is over the limit of 16 MiB" });
  }
  return Buffer.concat(chunks).toString();
}
