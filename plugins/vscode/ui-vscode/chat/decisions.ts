import { exactRequestId, requestId } from "#kernel/contracts/request-id";
import type { Intent, Session } from "#kernel/contracts/sessions";

/** A double click, and the delay before a held key starts to repeat, are both shorter than this. */
const SECOND_PRESS_MS = 1000;
/** A held key repeats faster than this. */
const REPEAT_MS = 300;

/** Answers that come from a key or from a diff's title bar, and not from the card itself. */
export class Decisions {
  private readonly notes = new WeakMap<Session, { request: string; text: string }>();
  private pressedAt = -Infinity;
  private answeredAt = -Infinity;

  /** What is typed in the card of the request with this id. */
  keepNote(session: Session, request: string, text: string): void {
    this.notes.set(session, { request, text });
  }

  /** Call it for each press. A repeat would answer the next request before the user has seen it. */
  isRepeat(now = performance.now()): boolean {
    const isRepeat = now - this.answeredAt < SECOND_PRESS_MS || now - this.pressedAt < REPEAT_MS;
    this.pressedAt = now;
    if (!isRepeat) this.answeredAt = now;
    return isRepeat;
  }

  /** The answer to the request that waits, if one does, with the note in its card. */
  intentFor(session: Session, approved: boolean): Intent | undefined {
    const request = session.state().approval?.request;
    if (!request) return undefined;
    const kept = this.notes.get(session);
    this.notes.delete(session);
    const note = (kept?.request === requestId(request) && kept.text.trim()) || undefined;
    return { kind: "decide", approved, callId: exactRequestId(request), note };
  }
}
