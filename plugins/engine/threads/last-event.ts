// Finds an event near the end of a log without parsing the lines after it.
import type { EventOf, EventType } from "#kernel/contracts/events";
import { parseRecord } from "./log-format.ts";
import { readFrom } from "./thread-log.ts";

const NEWLINE = 10;
const FIRST_BYTES = 16_384;
const MAX_STEP_BYTES = 4 * 1024 ** 2;

/** The last complete event of this type that ends before the byte `end`, and the byte at which its line starts. */
export function lastEvent<Type extends EventType>(
  path: string,
  type: Type,
  end: number,
): { event: EventOf<Type>; offset: number } | undefined {
  // Inside a string the quotes would be escaped, so text cannot match.
  const marker = Buffer.from(`"type":"${type}"`);
  for (let length = FIRST_BYTES; end > 0;) {
    const start = Math.max(0, end - length);
    const bytes = readFrom(path, start, end - start);
    const firstLine = start && bytes.indexOf(NEWLINE) + 1;
    const holdsNoLine = start > 0 && (firstLine === 0 || firstLine === bytes.length);
    for (let at = holdsNoLine ? -1 : bytes.lastIndexOf(marker); at >= firstLine;) {
      const [from, to] = [bytes.lastIndexOf(NEWLINE, at) + 1, bytes.indexOf(NEWLINE, at)];
      const event = to < 0 ? undefined : parseRecord(bytes.toString("utf8", from, to));
      if (event?.type === type) return { event: event as EventOf<Type>, offset: start + from };
      at = bytes.subarray(0, from).lastIndexOf(marker);
    }
    if (!holdsNoLine) end = start + firstLine;
    if (holdsNoLine || length < MAX_STEP_BYTES) length *= 2;
  }
  return undefined;
}
