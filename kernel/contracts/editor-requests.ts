import { setTimeout as sleep } from "node:timers/promises";
import { SleepyError } from "../util/errors.ts";

const MAX_TRIES = 10;
const RETRY_MS = 200;

/** VS Code cancels a request when the file changes or an extension adds a provider, as many do while they start. */
export async function untilAnswered<Answer>(request: () => PromiseLike<Answer>): Promise<Answer> {
  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Error && error.name === "Canceled")) throw error;
      await sleep(RETRY_MS);
    }
  }
  throw new SleepyError({
    code: "ide.cancelled",
    problem: "The editor kept cancelling the request to its language server.",
    next: "Try again later.",
  });
}
