// EventSource cannot send the token in a header, and does not notice a connection that has gone silent.
import { signal } from "@preact/signals";
import { createParser } from "eventsource-parser";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Undo } from "#kernel/contracts/tokens";
import { HEARTBEAT_MS, type StreamMessage } from "../protocol.ts";
import { Refusal, request } from "./requests.ts";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;

export const isOffline = signal(false);

interface Reader {
  /** Asked for each connection. */
  path(): string;
  onMessage(message: StreamMessage): void;
  onRefusal(error: ErrorRecord): void;
}

async function read(reader: Reader, connection: AbortController, onData: () => void): Promise<void> {
  const parser = createParser({ onEvent: ({ data }) => reader.onMessage(JSON.parse(data) as StreamMessage) });
  const giveUpIn = (ms: number): ReturnType<typeof setTimeout> => setTimeout(() => connection.abort(), ms);
  let silence = giveUpIn(HEARTBEAT_MS);
  try {
    const { body } = await request(reader.path(), undefined, connection.signal);
    const text = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let piece = await text?.read(); piece?.value !== undefined; piece = await text?.read()) {
      if (connection.signal.aborted) return;
      clearTimeout(silence);
      silence = giveUpIn(HEARTBEAT_MS * 1.5);
      parser.feed(piece.value);
      onData();
    }
  } finally {
    clearTimeout(silence);
    connection.abort();
  }
}

/** Stays connected while the page is in view. */
export function follow(reader: Reader): Undo {
  let current: AbortController | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let waitMs = FIRST_RETRY_MS;
  const disconnect = (): void => {
    clearTimeout(retry);
    current?.abort();
    current = undefined;
  };
  const connect = (): void => {
    disconnect();
    if (document.hidden) return;
    const [own, startedAt] = [(current = new AbortController()), Date.now()];
    const ended = (error?: unknown): void => {
      if (own !== current) return;
      isOffline.value = !(error instanceof Refusal);
      if (error instanceof Refusal) return reader.onRefusal(error.record);
      waitMs = Date.now() - startedAt > LAST_RETRY_MS ? FIRST_RETRY_MS : Math.min(waitMs * 2, LAST_RETRY_MS);
      retry = setTimeout(connect, waitMs);
    };
    read(reader, own, () => (isOffline.value = false)).then(ended, ended);
  };
  const listening = new AbortController();
  document.addEventListener("visibilitychange", connect, { signal: listening.signal });
  for (const change of ["online", "offline"]) addEventListener(change, connect, { signal: listening.signal });
  connect();
  return () => {
    listening.abort();
    disconnect();
    isOffline.value = false;
  };
}
