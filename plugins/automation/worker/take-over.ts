import { setTimeout as delay } from "node:timers/promises";
import { codeOf, recordOf } from "#kernel/api";
import { MOVED_TO_BACKGROUND } from "#kernel/contracts/events";
import { deliver, type Session } from "#kernel/contracts/sessions";
import type { Thread, ThreadWriter } from "#kernel/contracts/threads";

/** A process that is being killed closes its pipes a moment before its lock is free. */
const [TRIES, RETRY_MS] = [20, 100];
const CUT_SHORT = [MOVED_TO_BACKGROUND, "run.interrupted"];

/** Undefined if another client has continued the run first. */
async function lockOf(thread: Thread): Promise<ThreadWriter | undefined> {
  for (let tries = 0; tries < TRIES; tries++, await delay(RETRY_MS))
    try {
      return await thread.lock();
    } catch (error) {
      if (codeOf(error) !== "thread.busy") throw error;
    }
  return undefined;
}

/** Resumes the run that the sender has paused, or was killed in. A run that has ended in another way stays as it is. */
export async function takeOver(session: Session, reminder: string | undefined): Promise<void> {
  const { thread } = session;
  const log = await lockOf(thread);
  if (!log) return;
  try {
    const { resumable, queue } = session.state();
    const code = thread.events.findLast((event) => event.type === "run-end")?.error?.code ?? "";
    if (!CUT_SHORT.includes(code) || (!resumable && queue.every(({ held }) => held))) return;
    if (reminder) log.append({ type: "reminder", passive: true, text: reminder });
  } finally {
    log.release();
  }
  await deliver(session, { kind: "resume" }).catch(async (error: unknown) => {
    // The sender may be gone, so the thread has to say why nothing happened.
    const { problem, next = "", actions } = recordOf(error);
    const text = `The run could not continue in the background. ${problem} ${next}`.trim();
    const again = await lockOf(thread);
    again?.append({ type: "notice", level: "warning", text, actions });
    again?.release();
    throw error;
  });
}
