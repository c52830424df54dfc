import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";

export const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;
export const TOO_LARGE = "The server sent a message over the limit of 10 MiB.";
const NEWLINE = 10;

/** Cuts off a reply, or one line of an event stream, that is past the limit. */
export function bounded(fetch: FetchLike, onTooLarge: () => void): FetchLike {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.body) return response;
    const isStream = response.headers.get("content-type")?.includes("text/event-stream");
    let size = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        const lineEnd = isStream ? chunk.lastIndexOf(NEWLINE) : -1;
        size = lineEnd < 0 ? size + chunk.length : chunk.length - lineEnd;
        if (size <= MAX_MESSAGE_BYTES) return controller.enqueue(chunk);
        onTooLarge();
        throw new Error(TOO_LARGE);
      },
    });
    return new Response(response.body.pipeThrough(counter), response);
  };
}
