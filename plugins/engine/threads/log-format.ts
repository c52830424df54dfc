import type { ThreadEvent } from "#kernel/contracts/events";
import type { ThreadHeader } from "#kernel/contracts/threads";

export const LOG_VERSION = 1;
const NEWLINE = 10;

/** A type's name, a list of one shape, or fields, of which those that end in `?` may be absent. */
type Shape = "string" | "number" | [Shape] | { [field: string]: Shape };

const IMAGE: Shape = { mediaType: "string", blob: "string" };
const ATTACHMENT: Shape = { label: "string", "text?": "string", "image?": IMAGE };
/** The fields that readers rely on, so that a damaged record is reported here and breaks nothing later. */
const SHAPES = new Map<string, Shape>([
  ["thread", { version: "number" }],
  ["user", { text: "string", "attachments?": [ATTACHMENT] }],
  ["reminder", { text: "string" }],
  ["assistant", { text: "string", calls: [{ id: "string", name: "string", arguments: "string" }] }],
  ["tool-start", { callId: "string", tool: "string" }],
  ["tool-blocked", { callId: "string", text: "string", hosts: ["string"], paths: ["string"] }],
  [
    "tool-result",
    { callId: "string", tool: "string", text: "string", "images?": [IMAGE], "attachments?": [ATTACHMENT] },
  ],
  ["plan", { steps: [{ text: "string" }] }],
  ["rewind", { to: "number" }],
]);

function matchesShape(value: unknown, shape: Shape): boolean {
  if (typeof shape === "string") return typeof value === shape;
  if (Array.isArray(shape)) return Array.isArray(value) && value.every((item) => matchesShape(item, shape[0]));
  if (typeof value !== "object" || !value) return false;
  return Object.entries(shape).every(([field, inner]) => {
    const isOptional = field.endsWith("?");
    const item: unknown = Reflect.get(value, isOptional ? field.slice(0, -1) : field);
    return (isOptional && item === undefined) || matchesShape(item, inner);
  });
}

/** Undefined for a line that is not a record. */
export function parseRecord(line: string): ThreadEvent | ThreadHeader | undefined {
  let record: Record<string, unknown> | null;
  try {
    record = JSON.parse(line.trim()) as typeof record;
  } catch {
    return undefined;
  }
  if (typeof record?.type !== "string") return undefined;
  if (record.type !== "thread" && typeof record.seq !== "number") return undefined;
  if (!matchesShape(record, SHAPES.get(record.type) ?? {})) return undefined;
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
