// An intent is stored before it is sent, and stays until the server has answered. Its id makes a repeat harmless.
import { effect, signal } from "@preact/signals";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { SentIntent } from "../protocol.ts";
import { token } from "./pairing.ts";
import { pathOf, Refusal, request } from "./requests.ts";
import { store, stored } from "./storage.ts";
import { isOffline } from "./stream.ts";

const RETRY_MS = 3000;
const ANSWER_MS = 20_000;

export interface Outgoing extends SentIntent {
  threadId: string;
}

const read = (): Outgoing[] => stored("outbox") ?? [];

export const outbox = signal(read());

function save(items: Outgoing[]): void {
  store("outbox", items.length ? items : undefined);
  outbox.value = items;
}

/** `randomUUID` is missing on a page that was not loaded over HTTPS. */
const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function enqueue(item: Omit<Outgoing, "id">): void {
  save([...read(), { ...item, id: newId() }]);
}

/** Sends each thread's intents one at a time and in order, so a thread that does not answer holds up no other. */
export function startSending(onRefusal: (item: Outgoing, error: ErrorRecord) => void): void {
  const busyThreads = signal<string[]>([]);
  const send = async (item: Outgoing): Promise<void> => {
    const { threadId, ...sent } = item;
    try {
      await request(pathOf(threadId, "intents"), sent, AbortSignal.timeout(ANSWER_MS));
    } catch (error) {
      if (!(error instanceof Refusal)) return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      // Another tab may have handled it.
      if (read().some(({ id }) => id === item.id)) onRefusal(item, error.record);
    }
    save(read().filter(({ id }) => id !== item.id));
  };
  effect(() => {
    const next = outbox.value.find(({ threadId }) => !busyThreads.value.includes(threadId));
    if (!next || isOffline.value || !token.value) return;
    busyThreads.value = [...busyThreads.value, next.threadId];
    void send(next).finally(() => (busyThreads.value = busyThreads.value.filter((id) => id !== next.threadId)));
  });
}
