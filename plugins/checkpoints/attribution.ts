// Decides which of the differences between two looks are the command's own.
import { posix } from "node:path";
import type { FileChange, FileNote } from "#kernel/contracts/changes";
import type { Look, Seen } from "./look.ts";
import { CLOCK_SLACK_MS, sameContent, sameVersion } from "./store.ts";
import type { WatchLine } from "./watch-files.ts";

/** In a command shorter than this, a person is unlikely to have saved a file. */
const QUICK_MS = 1000;

export interface Differences {
  files: FileChange[];
  uncovered: FileNote[];
}

export function compare(before: Seen[], after: Seen[], startedAt: number): Differences {
  const earlier = new Map(before.map((seen) => [seen.path, seen]));
  const changed = after
    .map((now) => ({ now, old: earlier.get(now.path) }))
    .filter(({ now, old }) =>
      now.skipped || old?.skipped ? now.signature !== old?.signature : !sameVersion(now.version, old?.version),
    );
  const recorded = new Set(changed.map(({ old }) => old?.version?.hash));
  const lost = changed.find(({ now, old }) => old?.skipped && !now.signature);
  const result: Differences = { files: [], uncovered: [] };
  for (const { now, old } of changed) {
    const isNew = !old?.signature;
    // It was ignored, or has been moved in from elsewhere. Deleting it would destroy the only copy.
    const cameIntoView =
      isNew && (now.bornAt ?? Infinity) < startedAt - CLOCK_SLACK_MS && !recorded.has(now.version?.hash ?? "");
    const mayBeUnpacked = cameIntoView && (now.arrivedAt ?? 0) >= startedAt - CLOCK_SLACK_MS;
    const existed = cameIntoView && !mayBeUnpacked ? "it existed before, ignored or under another name" : undefined;
    const reason = old?.skipped ?? now.skipped ?? existed;
    const doubt =
      isNew && lost
        ? `it may have been made from ${lost.now.path}, which cannot be brought back`
        : mayBeUnpacked
          ? "its date is old, so it was either unpacked or copied, or is your own file, moved here"
          : undefined;
    if (reason) result.uncovered.push({ path: now.path, reason });
    else result.files.push({ path: now.path, before: old?.version, after: now.version, doubt });
  }
  result.files.sort((one, other) => (one.path < other.path ? -1 : 1));
  return result;
}

export function changedRepositories({ gitFolders: old = [] }: Look, { gitFolders: now = [] }: Look): FileNote[] {
  const only = (some: string[], others: string[], reason: string): FileNote[] =>
    some.filter((path) => !others.includes(path)).map((path) => ({ path, reason }));
  return [
    ...only(now, old, "this new repository stays, and git will see its undone files as deleted"),
    ...only(old, now, "the history of this deleted or moved repository cannot be put back"),
  ];
}

/** What is left of each change once those that others have owned up to are taken out. */
export function withoutKnown(files: FileChange[], lines: WatchLine[], thread: string): FileChange[] {
  const known = new Map<string, (FileChange & { isSave: boolean })[]>();
  for (const line of lines) {
    if (!("changes" in line)) continue;
    // Another thread's doubtful change may well be ours.
    for (const change of line.changes.filter(({ doubt }) => !doubt || line.by === thread))
      known.set(change.path, [...(known.get(change.path) ?? []), { ...change, isSave: !line.by }]);
  }
  return files.flatMap((file) => {
    const own: FileChange[] = [];
    let reached = file.before;
    for (const other of known.get(file.path) ?? []) {
      if (sameContent(reached, other.after)) continue;
      if (!other.isSave && !sameContent(reached, other.before))
        own.push({ ...file, before: reached, after: other.before });
      reached = other.after && { ...other.after, mode: other.after.mode ?? reached?.mode };
    }
    return sameVersion(reached, file.after) ? own : [...own, { ...file, before: reached }];
  });
}

/** Whether `words` hold the file's name, or that of a folder above it. */
function isNamed(path: string, words: string): boolean {
  for (let rest = path; rest !== "."; rest = posix.dirname(rest)) {
    const name = (rest === path ? posix.basename(rest) : rest).replace(/[^\w\s]/g, "\\$&");
    const end = rest === path ? "(?![\\w-])" : "/?(?![\\w./-])";
    if (words.includes(posix.basename(rest)) && new RegExp(`(?<![\\w.-])${name}${end}`).test(words)) return true;
  }
  return false;
}

export function doubtAbout(
  path: string,
  facts: { words: string; tookMs: number; overlapped: boolean },
): string | undefined {
  if ((!facts.overlapped && facts.tookMs < QUICK_MS) || isNamed(path, facts.words)) return undefined;
  return facts.overlapped
    ? "another thread ran a command at the same time"
    : "it changed during a long command that did not name it, so it may be your own save";
}
