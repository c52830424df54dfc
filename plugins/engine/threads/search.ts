import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type { Threads, ThreadSummary } from "#kernel/contracts/threads";
import { parseRecord } from "./log-format.ts";

const MESSAGE = /^[^[]{0,60}"type":"(user|assistant)"/;
const AROUND = 40;

const comparable = (text: string): string => text.normalize().toLowerCase();

/** Undefined unless the thread contains every word. */
async function match(summary: ThreadSummary, words: string[]): Promise<ThreadSummary | undefined> {
  let missing = words.filter((word) => !comparable(summary.name).includes(word));
  if (!missing.length) return summary;
  let excerpt: string | undefined;
  const input = createReadStream(summary.path);
  try {
    for await (const line of createInterface({ input })) {
      const event = MESSAGE.test(line) ? parseRecord(line) : undefined;
      if (event?.type !== "user" && event?.type !== "assistant") continue;
      const text = comparable(event.text);
      const at = missing.map((word) => text.indexOf(word)).find((index) => index >= 0);
      if (at === undefined) continue;
      excerpt ??= event.text
        .slice(Math.max(0, at - AROUND), at + 2 * AROUND)
        .replace(/\s+/g, " ")
        .trim();
      missing = missing.filter((word) => !text.includes(word));
      if (!missing.length) return { ...summary, excerpt };
    }
    return undefined;
  } finally {
    input.destroy();
  }
}

export async function search(threads: Threads, query: string, limit = 50): Promise<ThreadSummary[]> {
  const words = comparable(query).split(/\s+/).filter(Boolean);
  const found: ThreadSummary[] = [];
  for (const summary of [...threads.list(), ...threads.list(Infinity, { archived: true })]) {
    const hit = await match(summary, words);
    if (hit && found.push(hit) >= limit) break;
  }
  return found;
}
