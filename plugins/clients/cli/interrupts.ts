import type { Undo } from "#kernel/contracts/tokens";
import { INTERRUPTED } from "./status.ts";

const SIGNALS = ["SIGINT", "SIGTERM"];
const GRACE_MS = 5000;
const CLOSED = new DOMException("This operation was aborted", "AbortError");

/** The terminal has closed or the system is shutting down. Unlike Ctrl-C, that is not an answer to anything. */
export const wasClosed = (signal: AbortSignal): boolean => signal.reason === CLOSED;

/** The first signal asks the work to stop. A second one, or work that ignores the first, ends the process. */
export function watchInterrupts(): { signal: AbortSignal; stop: Undo } {
  const controller = new AbortController();
  const interrupt = (name: string): void => {
    if (controller.signal.aborted) process.exit(INTERRUPTED);
    controller.abort(name === "SIGINT" ? undefined : CLOSED);
    setTimeout(() => process.exit(INTERRUPTED), GRACE_MS);
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  // A window that closes hangs up more than once, also while the plugins unload.
  process.on("SIGHUP", () => controller.signal.aborted || interrupt("SIGHUP"));
  return { signal: controller.signal, stop: () => SIGNALS.forEach((name) => process.off(name, interrupt)) };
}
