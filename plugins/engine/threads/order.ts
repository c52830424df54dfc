// The order of a folder's threads, without reading each one. It is a cache: the logs and their labels are the truth.
import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ifPresent } from "#kernel/api";
import { readLabels } from "./labels.ts";
import { completeLines } from "./log-format.ts";
import { EXTENSION } from "./summaries.ts";
import { LOCK_EXTENSION, readFrom } from "./thread-log.ts";

const VERSION = 1;
const CACHE = "order.json";
/** One id a line, for each thread that was written or labelled. */
const JOURNAL = "changed";
/** Up to this many threads are read again before the cache is worth saving. */
const MAX_STALE = 100;

/** Added to the time of a pinned thread, to put it before any other. */
const PINNED = 1e14;

/** Logs by falling rank. Two flat lists are read much faster than one of records. */
interface Ranking {
  names: string[];
  ranks: number[];
}

interface Cache {
  version: number;
  /** How much of the journal it includes. */
  journalBytes: number;
  current: Ranking;
  archived: Ranking;
}

interface RankedThread {
  name: string;
  rank: number;
}

export function noteChange(folder: string, id: string): void {
  try {
    appendFileSync(join(folder, JOURNAL), `${id}\n`, { mode: 0o600 });
  } catch {
    // The change itself is saved. At worst, a long list has this thread in its old place.
  }
}

/** Pinned first, then newest first. It may name a thread that has since been deleted. */
export function* orderedIds(folder: string, archived: boolean): Generator<string> {
  const cache = readCache(folder);
  // The journal is read first, so that a change during the scan is seen again next time.
  const journal = completeLines(readFrom(join(folder, JOURNAL), cache.journalBytes));
  const present = ifPresent(() => readdirSync(folder)) ?? [];
  const running = present.filter((name) => name.endsWith(LOCK_EXTENSION)).map((name) => basename(name, LOCK_EXTENSION));
  const stale = new Set([...journal.lines, ...running].map((id) => id + EXTENSION));
  const unseen = new Set(present);
  for (const { names } of [cache.current, cache.archived])
    for (const name of names) if (!stale.has(name)) unseen.delete(name);
  const fresh = [...unseen].filter((name) => name.endsWith(EXTENSION)).map((name) => rankThread(folder, name));
  fresh.sort((a, b) => b.rank - a.rank);
  const order = (wanted: boolean): Generator<RankedThread> =>
    merged(
      wanted ? cache.archived : cache.current,
      stale,
      fresh.filter((thread) => thread.archived === wanted),
    );
  if (fresh.length + journal.lines.length > MAX_STALE) {
    const kept = new Set(present);
    const ranking = (wanted: boolean): Ranking => {
      const threads = [...order(wanted)].filter(({ name }) => kept.has(name));
      return { names: threads.map(({ name }) => name), ranks: threads.map(({ rank }) => Math.round(rank)) };
    };
    const journalBytes = cache.journalBytes + journal.length;
    saveCache(folder, { version: VERSION, journalBytes, current: ranking(false), archived: ranking(true) });
  }
  for (const { name } of order(archived)) yield basename(name, EXTENSION);
}

/** `fresh` is sorted too, and replaces the `stale` names. */
function* merged({ names, ranks }: Ranking, stale: Set<string>, fresh: RankedThread[]): Generator<RankedThread> {
  let next = 0;
  for (const [index, name] of names.entries()) {
    const rank = ranks[index] ?? 0;
    for (let thread = fresh[next]; thread && thread.rank >= rank; thread = fresh[++next]) yield thread;
    if (!stale.has(name)) yield { name, rank };
  }
  yield* fresh.slice(next);
}

function rankThread(folder: string, name: string): RankedThread & { archived: boolean } {
  const path = join(folder, name);
  const { pinned, archived = false } = readLabels(path);
  const updatedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return { name, archived, rank: updatedAt + (pinned ? PINNED : 0) };
}

function readCache(folder: string): Cache {
  try {
    const cache = JSON.parse(readFileSync(join(folder, CACHE), "utf8")) as Cache;
    const journalSize = statSync(join(folder, JOURNAL), { throwIfNoEntry: false })?.size ?? 0;
    const isWhole = [cache.current, cache.archived].every(({ names, ranks }) => names.length === ranks.length);
    if (cache.version === VERSION && cache.journalBytes <= journalSize && isWhole) return cache;
  } catch {
    // Missing, or torn by a crash: it is made again.
  }
  return { version: VERSION, journalBytes: 0, current: { names: [], ranks: [] }, archived: { names: [], ranks: [] } };
}

function saveCache(folder: string, cache: Cache): void {
  try {
    writeFileSync(join(folder, CACHE), JSON.stringify(cache), { mode: 0o600 });
  } catch {
    // A folder that cannot be written is still listed.
  }
}
