import type { ThreadEvent } from "#kernel/contracts/events";
import type { Stretch } from "./protocol.ts";

const STRETCH_EVENTS = 120;

/**
 * The last events before `beforeSeq`, reaching back to `anchor` if that is earlier. It starts at a message, so that
 * no call is parted from its result.
 */
export function stretchOf(events: readonly ThreadEvent[], beforeSeq = Infinity, anchor = Infinity): Stretch {
  const end = events.findLastIndex(({ seq }) => seq < beforeSeq) + 1;
  const start = events.findLastIndex(
    ({ type, seq }, index) =>
      index <= end - STRETCH_EVENTS && seq <= anchor && (type === "user" || type === "assistant"),
  );
  return { events: events.slice(Math.max(0, start), end), more: start > 0 };
}
