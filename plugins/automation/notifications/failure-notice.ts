import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "#kernel/api";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Session } from "#kernel/contracts/sessions";

const [TRIES, BUSY_WAIT_MS] = [10, 200];
const TEST_ACTION = { label: "Test the notifications", command: ["test-notification"] };

/** Says once in a thread why a notification failed. Its run may still be going on, may be ending, or may have ended. */
export async function logFailure(error: ErrorRecord, session: Session): Promise<void> {
  const { code, problem: text, actions = [TEST_ACTION] } = error;
  for (let tries = 1; ; tries++) {
    try {
      return await session.withRun(
        async ({ thread, log }) => {
          if (!thread.events.some((event) => event.type === "notice" && event.text === text))
            log.append({ type: "notice", level: "warning", code, text, actions });
        },
        { alongside: true },
      );
    } catch (cause) {
      if (codeOf(cause) !== "thread.busy" || tries === TRIES) throw cause;
      await sleep(BUSY_WAIT_MS);
    }
  }
}
