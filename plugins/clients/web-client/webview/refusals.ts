// Why an intent was refused while its thread was not shown. The reason is kept until the user opens that thread.
import { signal } from "@preact/signals";
import type { ErrorRecord } from "#kernel/contracts/problems";
import { store, stored } from "./storage.ts";

type Refusals = [threadId: string, error: ErrorRecord][];

const read = (): Refusals => stored("refusals") ?? [];

export const refusals = signal(read());

/** Without an `error`, it forgets the thread's. */
export function keepRefusal(threadId: string, error?: ErrorRecord): void {
  const kept = read().filter(([id]) => id !== threadId);
  if (error) kept.push([threadId, error]);
  store("refusals", kept.length ? kept : undefined);
  refusals.value = kept;
}

export function takeRefusal(threadId: string): ErrorRecord | undefined {
  const error = read().find(([id]) => id === threadId)?.[1];
  keepRefusal(threadId);
  return error;
}
