// Tells the problems that a turn introduced from those that were there before it.
import { basename, parse, resolve } from "node:path";
import { readText } from "#kernel/api";
import { entriesIn, type Entry } from "./entries.ts";
import { newAmong } from "./new-among.ts";
import type { TurnFiles } from "./turn-files.ts";

const MAX_LISTED = 20;
const TAIL_LINES = 30;

/** What a failed check printed. Each entry has the line of code that it points to. */
export interface Failure {
  output: string;
  entries: (Entry & { code?: string })[];
}

export interface Comparison {
  /** The problems that the turn introduced. */
  introduced?: string;
  /** Otherwise, what is known about the cause. */
  cause?: string;
}

/** Call it while the files in `cwd` are still those that were checked. */
export function failureOf(output: string, cwd: string): Failure {
  const files = new Map<string, string[]>();
  const linesOf = (file: string): string[] => {
    try {
      return readText(resolve(cwd, file)).split("\n");
    } catch {
      // Some tools print names that are relative to another folder.
      return [];
    }
  };
  const entries = entriesIn(output).map((entry) => {
    const { file, line = 0 } = entry;
    if (file && !files.has(file)) files.set(file, linesOf(file));
    return { ...entry, code: files.get(file ?? "")?.[line - 1]?.trim() };
  });
  return { output, entries };
}

export function tailOf(output: string, lines: number): string {
  return output.trimEnd().split("\n").slice(-lines).join("\n");
}

function listed(entries: Entry[]): string {
  const more = entries.length > MAX_LISTED ? [`[and ${entries.length - MAX_LISTED} more]`] : [];
  return [...entries.slice(0, MAX_LISTED).map(({ text }) => text), ...more].join("\n");
}

/** All of a failure, for when the check passed before. */
export const describeFailure = ({ output, entries }: Failure): string =>
  listed(entries) || tailOf(output, TAIL_LINES) || "The command failed with no output.";

export function compareFailures(now: Failure, before: Failure, { madeOrRemoved }: TurnFiles): Comparison {
  if (!now.entries.length) {
    const linesOf = ({ output }: Failure): string[] => output.split("\n");
    const isSame = !newAmong(linesOf(now), linesOf(before), (line) => line.replace(/\d[\d.]*/g, "#")).length;
    if (isSame) return { cause: "It failed in the same way before this turn." };
    // It may now stop before it reaches the old problems.
    return { introduced: `It failed before this turn too, but its output has changed:\n${describeFailure(now)}` };
  }
  // An old problem stays old when its file is moved.
  const moved = new Set(madeOrRemoved.map((path) => basename(path)));
  const keyOf = ({ file, message }: Entry): string => `${file && moved.has(basename(file)) ? "" : file} ${message}`;
  // Of two problems with one message, the new one is on the line that the old one was not on.
  const withCode = (entry: Failure["entries"][number]): string => `${keyOf(entry)}\n${entry.code}`;
  const fresh = newAmong(
    newAmong(now.entries, before.entries, withCode),
    newAmong(before.entries, now.entries, withCode),
    keyOf,
  );
  if (fresh.length) return { introduced: listed(fresh) };
  return { cause: "It had the same problems before this turn." };
}

/** With nothing to compare, the best guess is the problems in changed files, and those that name a file that has gone. */
export function guessFailures(now: Failure, { originals, madeOrRemoved }: TurnFiles): Comparison {
  const changed = new Set([...originals.keys()].map((path) => basename(path)));
  const gone = new Set(madeOrRemoved.flatMap((path) => (originals.get(path) ? parse(path).name : [])));
  const likely = now.entries.filter(
    ({ file = "", message }) => changed.has(basename(file)) || message.split(/[^\w-]+/).some((word) => gone.has(word)),
  );
  return likely.length
    ? { introduced: listed(likely) }
    : { cause: "It could not be run on the files from before this turn, so the cause is not known." };
}
