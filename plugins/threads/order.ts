// The order of a folder's threads, without a look at each. It is a cache: the logs and their labels are the truth.
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "#kernel/api";
import { readLabels } from "./labels.ts";
import { completeLines } from "./log-format.ts";
import { EXTENSION } from "./summaries.ts";
import { LOCK_EXTENSION, readFrom } from "./thread-log.ts";

const VERSION = 1;
const CACHE = "order.json";
/** One id a line, for each thread that was written or labelled. */
const JOURNAL = "changed";
/** Up to this many threads are looked at again before the cache is worth saving. */
const MAX_STALE = 100;

type Entry = [id: string, updatedAt: number, pinned: 0 | 1, archived: 0 | 1];

interface Cache {
  version: number;
  /** How much of the journal the entries take in. */
  journalBytes: number;
  entries: Entry[];
}

export function noteChange(folder: string, id: string): void {
  try {
    appendFileSync(join(folder, JOURNAL), `${id}\n`, { mode: 0o600 });
  } catch {
    // The change itself is saved. At worst, a long list has this thread in its old place.
  }
}

/** Pinned first, then newest first. */
export function orderedIds(folder: string, archived: boolean): string[] {
  const cache = readCache(folder);
  // The journal is read first, so that a change during the look is seen again next time.
  const journal = completeLines(readFrom(join(folder, JOURNAL), cache.journalBytes));
  const [unseen, stale] = [new Set<string>(), new Set(journal.lines)];
  for (const name of ifPresent(() => readdirSync(folder)) ?? []) {
    if (name.endsWith(EXTENSION)) unseen.add(name.slice(0, -EXTENSION.length));
    else if (name.endsWith(LOCK_EXTENSION)) stale.add(name.slice(0, -LOCK_EXTENSION.length));
  }
  const known = cache.entries.filter((entry) => !stale.has(entry[0]) && unseen.delete(entry[0]));
  const entries = [...unseen].map((id) => entryOf(folder, id)).concat(known);
  entries.sort((a, b) => b[2] - a[2] || b[1] - a[1]);
  if (unseen.size + journal.lines.length > MAX_STALE)
    saveCache(folder, { version: VERSION, journalBytes: cache.journalBytes + journal.length, entries });
  return entries.filter((entry) => entry[3] === Number(archived)).map((entry) => entry[0]);
}

function entryOf(folder: string, id: string): Entry {
  const path = join(folder, id + EXTENSION);
  const { pinned, archived } = readLabels(path);
  return [id, statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0, pinned ? 1 : 0, archived ? 1 : 0];
}

function readCache(folder: string): Cache {
  try {
    const cache = JSON.parse(readFileSync(join(folder, CACHE), "utf8")) as Cache;
    const journalSize = statSync(join(folder, JOURNAL), { throwIfNoEntry: false })?.size ?? 0;
    if (cache.version === VERSION && cache.journalBytes <= journalSize && cache.entries.every(Array.isArray))
      return cache;
  } catch {
    // Missing, or torn by a crash: it is made again.
  }
  return { version: VERSION, journalBytes: 0, entries: [] };
}

function saveCache(folder: string, cache: Cache): void {
  try {
    writeFileSync(join(folder, CACHE), JSON.stringify(cache), { mode: 0o600 });
  } catch {
    // A home that cannot be written is still listed.
  }
}
