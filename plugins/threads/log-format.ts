import type { ThreadEvent } from "#kernel/contracts/events";
import type { ThreadHeader } from "#kernel/contracts/threads";

export const LOG_VERSION = 1;
const NEWLINE = 10;

/** The fields that readers rely on, so that a damaged record is reported here and breaks nothing later. */
const REQUIRED: Record<string, Record<string, "string" | "number" | "array">> = {
  user: { text: "string" },
  reminder: { text: "string" },
  assistant: { text: "string", calls: "array" },
  "tool-start": { callId: "string" },
  "tool-result": { callId: "string", text: "string" },
  plan: { steps: "array" },
  rewind: { to: "number" },
};

/** Undefined for a line that is not a record. */
export function parseRecord(line: string): ThreadEvent | ThreadHeader | undefined {
  let record: Record<string, unknown> | null;
  try {
    record = JSON.parse(line.trim()) as typeof record;
  } catch {
    return undefined;
  }
  if (typeof record?.type !== "string") return undefined;
  if (typeof record[record.type === "thread" ? "version" : "seq"] !== "number") return undefined;
  for (const [key, kind] of Object.entries(REQUIRED[record.type] ?? {})) {
    if ((Array.isArray(record[key]) ? "array" : typeof record[key]) !== kind) return undefined;
  }
  return record as unknown as ThreadEvent | ThreadHeader;
}

/** The complete lines of `bytes`, and how many bytes they take. What follows is torn, or still being written. */
export function completeLines(bytes: Buffer): { lines: string[]; length: number } {
  const lines: string[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    lines.push(bytes.toString("utf8", start, end));
    start = end + 1;
  }
  return { lines, length: start };
}

/** Walks back from the newest event, jumping at each rewind to the event that it names. */
export function activeOf(events: readonly ThreadEvent[]): ThreadEvent[] {
  const active: ThreadEvent[] = [];
  let limit = Infinity;
  for (const event of events.toReversed()) {
    if (event.seq > limit) continue;
    active.push(event);
    if (event.type === "rewind") limit = event.to;
  }
  return active.reverse();
}
