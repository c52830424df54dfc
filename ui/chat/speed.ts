import { signal } from "@preact/signals";
import type { LiveEvent, ThreadEvent } from "#kernel/contracts/events";

/** Servers count tokens only when a reply ends, so the live figure is an estimate. */
const CHARACTERS_PER_TOKEN = 4;
const SHORTEST_MS = 400;

export const tokensPerSecond = signal<number | undefined>(undefined);
let stream: { since: number; characters: number } | undefined;

export function measureSpeed(event: ThreadEvent | LiveEvent): void {
  if (event.type === "text-delta" || event.type === "reasoning-delta") {
    if (!stream) return void (stream = { since: performance.now(), characters: 0 });
    stream.characters += event.text.length;
    const ms = performance.now() - stream.since;
    if (ms > SHORTEST_MS) tokensPerSecond.value = Math.round((stream.characters / CHARACTERS_PER_TOKEN / ms) * 1000);
  } else if (["assistant", "restart", "run-end"].includes(event.type)) stream = tokensPerSecond.value = undefined;
}
