import type { Compaction } from "#kernel/contracts/compaction";
import type { ThreadEvent } from "#kernel/contracts/events";
import { clip } from "./size.ts";

const MAX_FILES = 60;
const MIN_REQUEST_CHARS = 400;

/** The first request always, then the newest that fit. */
function quotedRequests(requests: string[], budget: number): string[] {
  const share = Math.max(MIN_REQUEST_CHARS, requests.length > 1 ? budget >> 1 : budget);
  const [first, ...rest] = requests.map((text) => clip(text, share));
  if (first === undefined) return [];
  let left = budget - first.length;
  const from = rest.findLastIndex((text) => (left -= text.length) < 0) + 1;
  return [first, ...(from ? [`[${from} requests left out]`] : []), ...rest.slice(from)];
}

function changedFiles(events: readonly ThreadEvent[]): string[] {
  const succeeded = new Set(
    events.flatMap((event) => (event.type === "tool-result" && event.status === "done" ? [event.callId] : [])),
  );
  const effects = events.flatMap((event) =>
    event.type === "tool-start" && succeeded.has(event.callId) ? event.effects : [],
  );
  const paths = [
    ...new Set(
      effects.flatMap((effect) => (effect.kind === "file.write" || effect.kind === "file.delete" ? [effect.path] : [])),
    ),
  ];
  return paths.length > MAX_FILES ? [...paths.slice(-MAX_FILES), `and ${paths.length - MAX_FILES} more`] : paths;
}

/**
 * What the model gets in place of the summarised events. The requests, plan and files come from the log, so that no
 * summary, however poor, can lose them.
 */
export function digestOf(
  { summary, requestChars }: Compaction,
  earlierRequests: string[],
  events: readonly ThreadEvent[],
): string {
  const plan = events.findLast((event) => event.type === "plan")?.steps ?? [];
  const parts: [string, string][] = [
    ["The user's earlier requests, oldest first", quotedRequests(earlierRequests, requestChars).join("\n---\n")],
    ["Summary of the work already done", summary],
    ["Your plan", plan.map(({ text, status }) => `[${status}] ${text}`).join("\n")],
    ["Files that you have changed", changedFiles(events).join(", ")],
  ];
  return parts.flatMap(([heading, body]) => (body ? [`${heading}:\n${body}`] : [])).join("\n\n");
}
