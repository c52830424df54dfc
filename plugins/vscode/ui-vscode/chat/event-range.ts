import type { ThreadEvent } from "#kernel/contracts/events";
import type { EventRange } from "../protocol.ts";

const RANGE_EVENTS = 120;

/**
 * The last events before `beforeSeq`, reaching back to `anchor` if that is earlier. It starts at a message, so that
 * a call is never separated from its result.
 */
export function eventsBefore(events: readonly ThreadEvent[], beforeSeq = Infinity, anchor = Infinity): EventRange {
  const end = events.findLastIndex(({ seq }) => seq < beforeSeq) + 1;
  const start = events.findLastIndex(
    ({ type, seq }, index) => index <= end - RANGE_EVENTS && seq <= anchor && (type === "user" || type === "assistant"),
  );
  return { events: events.slice(Math.max(0, start), end), more: start > 0 };
}
