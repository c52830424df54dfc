import type { ServerResponse } from "node:http";
import type { Undo } from "#kernel/contracts/tokens";
import { HEARTBEAT_MS, type StreamMessage } from "../protocol.ts";
import type { Tokens } from "../tokens.ts";

const MAX_STREAMS = 128;
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;

/** Server-sent events. Ending a stream loses nothing, because the page then connects again and gets a fresh start. */
export interface Stream {
  send(message: StreamMessage): void;
  end(): void;
  /** Runs at once if the stream has ended already. */
  onEnd(undo: Undo): void;
}

export class Streams {
  /** The id of each one's token, oldest first. */
  private readonly open = new Map<ServerResponse, string>();

  constructor(private readonly tokens: Tokens) {}

  start(response: ServerResponse, tokenId: string): Stream {
    const onEnd = (undo: Undo): void => {
      if (response.closed) undo();
      else response.once("close", undo);
    };
    const write = (text: string): void => {
      if (response.writableLength > MAX_UNSENT_BYTES) response.destroy();
      else response.write(text);
    };
    // nginx would otherwise hold back the words of a reply.
    response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
    this.open.set(response, tokenId);
    // The oldest is the most likely to belong to a phone that has gone to sleep.
    for (const oldest of [...this.open.keys()].slice(0, -MAX_STREAMS)) oldest.destroy();
    this.endRevoked();
    const heartbeat = setInterval(() => {
      this.endRevoked();
      write(":\n\n");
    }, HEARTBEAT_MS);
    onEnd(() => {
      clearInterval(heartbeat);
      this.open.delete(response);
    });
    return { send: (message) => write(`data: ${JSON.stringify(message)}\n\n`), end: () => response.destroy(), onEnd };
  }

  endRevoked(): void {
    const valid = new Set(this.tokens.valid().map(({ id }) => id));
    for (const [response, tokenId] of this.open) if (!valid.has(tokenId)) response.destroy();
  }
}
