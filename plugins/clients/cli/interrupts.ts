import type { Undo } from "#kernel/contracts/tokens";
import { INTERRUPTED } from "./status.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const GRACE_MS = 5000;

/** The first signal asks the work to stop. A second one, or work that ignores the first, ends the process. */
export function watchInterrupts(): { signal: AbortSignal; stop: Undo } {
  const controller = new AbortController();
  const interrupt = (): void => {
    if (controller.signal.aborted) process.exit(INTERRUPTED);
    controller.abort();
    setTimeout(() => process.exit(INTERRUPTED), GRACE_MS);
  };
  for (const name of SIGNALS) process.on(name, interrupt);
  return { signal: controller.signal, stop: () => SIGNALS.forEach((name) => process.off(name, interrupt)) };
}
