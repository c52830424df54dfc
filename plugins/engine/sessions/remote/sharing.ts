import type { Undo } from "#kernel/contracts/tokens";
import type { Served } from "./serve.ts";

/** A one-shot run sends its first request before it listens for other processes. */
const LISTEN_DELAY_MS = 100;

/** Lets other processes follow and steer the work, from its first live event at the latest. */
export function share(served: Omit<Served, "released">, isUrgent: boolean): Undo {
  const released = new AbortController();
  const listen = (): void => {
    stopWaiting();
    // If this fails, the run goes on, and other processes are told that the thread is busy.
    import("./serve.ts").then(({ serve }) => serve({ ...served, released: released.signal })).catch(() => undefined);
  };
  const timer = setTimeout(listen, isUrgent ? 0 : LISTEN_DELAY_MS).unref();
  const stopWatching = served.session.onEvent((event) => "seq" in event || listen());
  const stopWaiting = (): void => (clearTimeout(timer), stopWatching());
  return () => (stopWaiting(), released.abort());
}
