// What a client that joins a thread needs to know about its last run.
import { type EventOf, MOVED_TO_BACKGROUND, type Question, type RunOutcome, type ThreadEvent } from "./events.ts";
import type { Session } from "./sessions.ts";

/** How long a worker may take to pick up a run that was moved to it. */
export const TAKE_OVER_MS = 15_000;

export const lastEdge = (events: readonly ThreadEvent[]): EventOf<"run-start" | "run-end"> | undefined =>
  events.findLast((event) => event.type === "run-start" || event.type === "run-end");

export const isMove = (event: ThreadEvent | undefined): boolean =>
  event?.type === "run-end" && event.error?.code === MOVED_TO_BACKGROUND;

/** The run has left one process, and a worker is about to continue it. */
export function isMoving({ thread }: Session): boolean {
  const edge = lastEdge(thread.events);
  return isMove(edge) && Date.now() - (edge?.at ?? 0) < TAKE_OVER_MS;
}

/** Whether the last run was a worker's, and is over. A client that shows it dismisses it from the list of runs. */
export function hasEndedInBackground(session: Session): boolean {
  const { running, approval } = session.state();
  return (
    !running && !approval && Boolean(session.thread.events.findLast((event) => event.type === "run-start")?.background)
  );
}

/** The question that the run waits on. For another process's run it goes by the log, so the session need not follow it. */
export function waitingQuestion(session: Session): Question | undefined {
  const { thread } = session;
  const { question, running } = session.state();
  if (question || running || !thread.writtenBy()) return question;
  const last = thread.events.findLast(({ type }) => type === "question" || type === "assistant" || type === "run-end");
  if (last?.type !== "question") return undefined;
  const result = thread.events.findLast((event) => event.type === "tool-result" && event.callId === last.callId);
  return result && result.seq > last.seq ? undefined : last;
}

/** Whether this is the message that was sent with the intent's `id`, also if it waited in the queue first. */
export const isMessageOf = (event: { type: string; intentId?: string; queueId?: string }, id: string): boolean =>
  event.type === "user" && (event.intentId === id || event.queueId === id);

/** Follows the thread until no process runs it, and sends nothing. Undefined if `signal` fires first. */
export async function endOfRun(session: Session, signal?: AbortSignal): Promise<RunOutcome | undefined> {
  const unfollow = session.follow?.();
  await new Promise<void>((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const look = (): void => {
      clearTimeout(timer);
      if (!signal?.aborted && session.state().running) return;
      if (!signal?.aborted && isMoving(session)) return void (timer = setTimeout(look, TAKE_OVER_MS));
      stop();
      signal?.removeEventListener("abort", look);
      resolve();
    };
    const stop = session.onState(look);
    signal?.addEventListener("abort", look);
    look();
  });
  unfollow?.();
  if (signal?.aborted) return undefined;
  const edge = lastEdge(session.thread.events);
  if (edge?.type !== "run-start") return { status: edge?.status ?? "done", error: edge?.error };
  return {
    status: "cancelled",
    error: { code: "run.interrupted", problem: "The process exited before the run finished." },
  };
}
