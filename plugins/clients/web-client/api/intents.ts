import { BACKGROUND } from "#kernel/contracts/background";
import { MOVED_TO_BACKGROUND, type ThreadEvent } from "#kernel/contracts/events";
import type { Intent } from "#kernel/contracts/sessions";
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
      if (!isOutdated(allowed, unseen)) await (await workspace.get(BACKGROUND)).send(session, allowed, id);
    });
    this.results.set(key, result);
    result.catch(() => this.results.delete(key));
    for (const oldest of [...this.results.keys()].slice(0, -REMEMBERED)) this.results.delete(oldest);
    return result;
  }
}
