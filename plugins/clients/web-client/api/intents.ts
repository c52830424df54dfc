import { SleepyError } from "#kernel/api";
import { BACKGROUND } from "#kernel/contracts/background";
import { MOVED_TO_BACKGROUND, type ThreadEvent } from "#kernel/contracts/events";
import { isMessageOf } from "#kernel/contracts/last-run";
import type { Intent, SessionState } from "#kernel/contracts/sessions";
import { badRequest } from "../server/http.ts";
import { allowedIntent } from "./allowed-intent.ts";
import type { OpenThreads } from "./open-threads.ts";

const REMEMBERED = 1000;

/**
 * A Stop or a Continue that waited on a phone without a connection must not act on a later run. An answer that the
 * log has already is a repeat, and not a mistake to report.
 */
function isOutdated(intent: Intent, unseen: ThreadEvent[]): boolean {
  const { kind } = intent;
  if (kind === "answer")
    return unseen.some(
      (event) =>
        event.type === "tool-result" && event.callId === intent.callId && event.details?.answer === intent.text,
    );
  if (kind === "resume") return unseen.some(({ type }) => type === "run-start");
  const goesOn = [MOVED_TO_BACKGROUND, "paused.approval"];
  return (
    kind === "cancel" && unseen.some((event) => event.type === "run-end" && !goesOn.includes(event.error?.code ?? ""))
  );
}

/** A message cancels a request that has no process. The page warns of that, but only once it knows. */
function cancelsUnseenRequest({ kind }: Intent, id: string, state: SessionState, unseen: ThreadEvent[]): boolean {
  if ((kind !== "prompt" && kind !== "steer") || !state.approval || state.running) return false;
  const isRepeat = unseen.some((event) => isMessageOf(event, id) || (event.type === "queued" && event.id === id));
  return !isRepeat && unseen.some(({ type }) => type === "run-end" || type === "approval-request");
}

export class Intents {
  /** A page whose connection dropped asks again, perhaps while a worker is still starting for its first request. */
  private readonly results = new Map<string, Promise<void>>();

  constructor(private readonly threads: OpenThreads) {}

  send(threadId: string, { id, intent, seen }: Record<string, unknown>): Promise<void> {
    if (typeof id !== "string" || !/^[\w-]{1,64}$/.test(id))
      throw badRequest('The request needs an "id" of up to 64 letters, digits, "-" and "_".');
    const key = `${threadId} ${id}`;
    const known = this.results.get(key);
    if (known) return known;
    const result = this.threads.use(threadId, async (open) => {
      const { workspace, session } = open;
      session.thread.refresh();
      const allowed = await allowedIntent(intent, open);
      const unseen = typeof seen === "number" ? session.thread.events.filter(({ seq }) => seq > seen) : [];
      if (cancelsUnseenRequest(allowed, id, session.state(), unseen))
        throw new SleepyError({
          code: "web.request-waits",
          problem: "Your message was not sent, because it would cancel a request that now waits for your approval.",
          next: "Answer the request first, or send the message again.",
        });
      // A new turn would otherwise shed the restrictions that the run had from its flags or its editor.
      if (!isOutdated(allowed, unseen))
        await (await workspace.get(BACKGROUND)).send(session, allowed, id, { keepsTerms: true });
    });
    this.results.set(key, result);
    result.catch(() => this.results.delete(key));
    for (const oldest of [...this.results.keys()].slice(0, -REMEMBERED)) this.results.delete(oldest);
    return result;
  }
}
