import { spelledOut } from "#kernel/api";
import type { EventOf, ThreadEvent } from "#kernel/contracts/events";
import { diffLines } from "../activity.ts";
import type { Paint } from "../output.ts";
import { plain } from "../text.ts";

/** Ctrl-O: all that the calls of the latest turn with any have shown, newest first. `live` has the running calls' output. */
export function toolOutputLines(events: readonly ThreadEvent[], live: Map<string, string>, paint: Paint): string[] {
  const lastCall = events.findLastIndex(({ type }) => type === "tool-start" || type === "tool-result");
  if (lastCall < 0) return [paint("dim", "This thread has no tool output yet.")];
  const turnStart = events.slice(0, lastCall).findLastIndex((event) => event.type === "user" && !event.steer);
  const calls = new Map<string, { start?: EventOf<"tool-start">; result?: EventOf<"tool-result"> }>();
  for (const event of events.slice(turnStart + 1)) {
    if (event.type === "tool-start") calls.set(event.callId, { start: event });
    if (event.type === "tool-result") calls.set(event.callId, { ...calls.get(event.callId), result: event });
  }
  return [...calls].reverse().flatMap(([callId, { start, result }]) => {
    const title = spelledOut(start?.title ?? result?.refusal?.title ?? result?.tool ?? "");
    const text = plain((result?.text ?? live.get(callId) ?? "").replace(/\r(?!\n)/g, "\n"));
    const diff = start && result?.status === "done" ? diffLines(start.effects, paint) : [];
    const heading = paint("bold", `── ${title} (${result?.status ?? "running"})`);
    return [heading, ...diff, ...text.trimEnd().split(/\r?\n/), ""];
  });
}
