// Derives a thread's state from its events.
import { isAnswerTo, SleepyError } from "#kernel/api";
import type { EventOf, QueuedMessage, ThreadEvent, UserInput } from "#kernel/contracts/events";
import type { ToolCall } from "#kernel/contracts/models";
import type { SettingOverrides } from "#kernel/contracts/settings";

type Events = readonly ThreadEvent[];

/** The last reply and all after it. */
function lastStep(events: Events): Events {
  const start = events.findLastIndex(({ type }) => type === "assistant");
  return start < 0 ? [] : events.slice(start);
}

/** The calls of the last reply that have no result. */
export function openCalls(events: Events): ToolCall[] {
  const [reply, ...after] = lastStep(events);
  const closed = new Set(after.flatMap((event) => (event.type === "tool-result" ? [event.callId] : [])));
  const own = after.flatMap((event) => (event.type === "own-call" ? [event.call] : []));
  return reply?.type === "assistant" ? [...reply.calls, ...own].filter(({ id }) => !closed.has(id)) : [];
}

export function pendingApproval(events: Events): EventOf<"approval-request"> | undefined {
  const step = lastStep(events);
  const request = step.findLast((event) => event.type === "approval-request");
  const isSettled = (event: ThreadEvent): boolean =>
    (event.type === "approval" || event.type === "tool-start" || event.type === "tool-result") &&
    event.callId === request?.callId;
  return request && openCalls(step).length && !step.slice(step.indexOf(request)).some(isSettled) ? request : undefined;
}

export function noApproval(callId: string | undefined): SleepyError {
  const problem = callId ? "That request is no longer waiting." : "No approval is waiting in this thread.";
  return new SleepyError({ code: "usage.no-approval", problem });
}

export const noQuestion = (): SleepyError =>
  new SleepyError({ code: "usage.no-question", problem: "No question is waiting for an answer." });

/** The request that a decision answers. Throws if none waits, or another than `callId` does. */
export function requestFor(events: Events, callId: string | undefined): EventOf<"approval-request"> {
  const request = pendingApproval(events);
  if (!request || !isAnswerTo(request, callId)) throw noApproval(callId);
  return request;
}

/** The user's answer to this very request, if they gave it while no run was live. */
export function storedDecision(events: Events, callId: string, fingerprint: string): EventOf<"approval"> | undefined {
  const last = lastStep(events).findLast((event) => event.type === "approval" && event.callId === callId);
  return last?.type === "approval" && (last.fingerprint === fingerprint || !last.approved) ? last : undefined;
}

export function isUnfinished(events: Events): boolean {
  const last = events.findLast(
    (event) => event.type === "user" || (event.type === "reminder" && !event.passive) || event.type === "assistant",
  );
  return (
    last !== undefined &&
    !(last.type === "assistant" && last.finish === "stop" && !last.calls.length && last.text.trim())
  );
}

export function inputOf({ text, typed, attachments, fixedText, omit, from, using }: UserInput): UserInput {
  return { text, typed, attachments, fixedText, omit, from, using };
}

export function queueOf(events: Events): QueuedMessage[] {
  const queue = new Map<string, QueuedMessage>();
  for (const event of events) {
    if (event.type === "queued")
      queue.set(event.id, { id: event.id, steer: event.steer, held: event.held, ...inputOf(event) });
    else if (event.type === "unqueued") queue.delete(event.id);
    else if (event.type === "user" && event.queueId) queue.delete(event.queueId);
  }
  return [...queue.values()];
}

/** The waiting messages that are sent without a further word from the user. */
export function dueOf(events: Events): QueuedMessage[] {
  return queueOf(events).filter(({ held }) => !held);
}

/** What the last turn was started with, if it is to be resumed; else what the next queued one will be. */
export function usingOnResume(events: Events): UserInput["using"] {
  const start = isUnfinished(events) ? events.findLast((event) => event.type === "user" && !event.steer) : undefined;
  return start?.type === "user" ? start.using : dueOf(events)[0]?.using;
}

export function lastStart(events: Events): EventOf<"run-start"> | undefined {
  return events.findLast((event) => event.type === "run-start");
}

/** The events of a run that has started and not ended. Its process may have died. */
export function openTurn(events: Events): Events | undefined {
  const last = events.findLastIndex(({ type }) => type === "run-start" || type === "run-end");
  return events[last]?.type === "run-start" ? events.slice(last) : undefined;
}

/** Whether the intent with this id has put its message in the thread. */
export function hasMessage(events: Events, id: string | undefined): boolean {
  const isIt = (event: ThreadEvent): boolean =>
    (event.type === "user" && event.intentId === id) || (event.type === "queued" && event.id === id);
  return id !== undefined && events.some(isIt);
}

export function choicesOf(events: Events): SettingOverrides {
  return events.findLast((event) => event.type === "choices")?.values ?? {};
}
