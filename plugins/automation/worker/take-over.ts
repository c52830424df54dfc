import { setTimeout as delay } from "node:timers/promises";
import { recordOf } from "#kernel/api";
import type { NewEvent } from "#kernel/contracts/events";
import { isMove, lastEdge } from "#kernel/contracts/last-run";
import { deliver, type Session } from "#kernel/contracts/sessions";
import type { Thread } from "#kernel/contracts/threads";

/** A process that is being killed closes its pipes a moment before its lock is free. */
const [TRIES, RETRY_MS] = [20, 100];

/** A task's thread is its owner's to write, and another client may have been quicker. The event is then left out. */
async function logIfFree(thread: Thread, event: NewEvent): Promise<void> {
  const log = await thread.lock().catch(() => undefined);
  try {
    log?.append(event);
  } finally {
    log?.release();
  }
}

/** Resumes the run that the sender has paused, or was killed in. A run that has ended in another way stays as it is. */
export async function takeOver(session: Session, reminder: string | undefined): Promise<void> {
  const { thread } = session;
  for (let tries = 0; thread.writtenBy(); tries++) {
    if (tries === TRIES) return;
    await delay(RETRY_MS);
  }
  thread.refresh();
  const { resumable, queue } = session.state();
  const last = lastEdge(thread.events);
  if ((last?.type !== "run-start" && !isMove(last)) || (!resumable && queue.every(({ held }) => held))) return;
  if (reminder) await logIfFree(thread, { type: "reminder", passive: true, text: reminder });
  await deliver(session, { kind: "resume" }).catch(async (error: unknown) => {
    // The sender may be gone, so the thread has to say why nothing happened.
    const { problem, next = "", actions } = recordOf(error);
    const text = `The run could not continue in the background. ${problem} ${next}`.trim();
    await logIfFree(thread, { type: "notice", level: "warning", text, actions });
    throw error;
  });
}
