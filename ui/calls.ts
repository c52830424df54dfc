// Calls from a page to its plugin.
import { type Signal, signal } from "@preact/signals";
import type { CommonActs, PageFailure } from "#kernel/contracts/pages";
import { onMessage, post } from "./page-host.ts";
import { keepFocus } from "./route.ts";

/** An act waits this long at most for the page to show its effect. */
const REFRESH_MS = 1500;

export class CallError extends Error {
  constructor(readonly failure: PageFailure) {
    super(failure.text);
  }
}

export const failureOf = (error: unknown): PageFailure =>
  error instanceof CallError ? error.failure : { code: "unexpected", text: String(error), actions: [] };

/** What each running act last reported, by the id of its call. */
export const progress: Signal<Record<number, string>> = signal({});
export const actsStarted: Signal<number> = signal(0);
/** One function for each read that is on the screen. */
export const refreshers: Set<() => Promise<void>> = new Set();

const waiting = new Map<number, { resolve(value: unknown): void; reject(error: CallError): void }>();
let lastId = 0;

export const cancel = (id: number): void => post({ type: "cancel", id });

export function call(type: "read" | "act", name: string, input: unknown, abort?: AbortSignal): Promise<unknown> {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    const giveUp = (): void => cancel(id);
    abort?.addEventListener("abort", giveUp);
    const settling =
      <Value>(settle: (value: Value) => void) =>
      (value: Value) => {
        abort?.removeEventListener("abort", giveUp);
        settle(value);
      };
    waiting.set(id, { resolve: settling(resolve), reject: settling(reject) });
    post({ type, id, name, input });
  });
}

const refresh = (): Promise<unknown> => Promise.all([...refreshers].map((read) => read()));

/** Settles once the page shows the result, so that no control jumps back to its old value for a moment. */
export function runAct(name: string, input?: unknown): Promise<unknown> {
  actsStarted.value++;
  return call("act", name, input).finally(async () => {
    await Promise.race([refresh(), new Promise((resolve) => setTimeout(resolve, REFRESH_MS))]);
    requestAnimationFrame(keepFocus);
  });
}

const common =
  <Name extends keyof CommonActs>(name: Name) =>
  (input: Parameters<CommonActs[Name]>[0]): Promise<void> =>
    call("act", name, input) as Promise<void>;

export const openPage: CommonActs["openPage"] = common("openPage");
export const openFile: CommonActs["openFile"] = common("openFile");
export const openUrl: CommonActs["openUrl"] = common("openUrl");
export const runAction: CommonActs["runAction"] = common("runAction");

onMessage("changed", () => void refresh());
onMessage("progress", ({ id, text }) => waiting.has(id) && (progress.value = { ...progress.value, [id]: text }));
onMessage("result", ({ id, value, failure }) => {
  const { [id]: reported, ...others } = progress.value;
  if (reported !== undefined) progress.value = others;
  if (failure) waiting.get(id)?.reject(new CallError(failure));
  else waiting.get(id)?.resolve(value);
  waiting.delete(id);
});
