// Decides which of the differences between two looks are the command's own.
import { join } from "node:path";
import type { FileChange, FileNote } from "#kernel/contracts/changes";
import { type CommandText, pathsReportedIn, pathsWrittenBy } from "./command-text.ts";
import type { Look, Seen } from "./look.ts";
import { CLOCK_SLACK_MS, sameContent, sameVersion } from "./store.ts";
import type { WatchLine } from "./watch-files.ts";

/** In a command shorter than this, a person is unlikely to have saved a file. */
const QUICK_MS = 1000;

export function compare(
  before: Seen[],
  after: Seen[],
  startedAt: number,
  wasIgnored?: (path: string) => boolean,
): { files: FileChange[]; uncovered: FileNote[] } {
  const earlier = new Map(before.map((seen) => [seen.path, seen]));
  const changed = after
    .map((now) => ({ now, old: earlier.get(now.path) }))
    .filter(({ now, old }) =>
      now.skipped || old?.skipped ? now.signature !== old?.signature : !sameVersion(now.version, old?.version),
    );
  const recorded = new Set(changed.map(({ old }) => old?.version?.hash));
  const lost = changed.find(({ now, old }) => old?.skipped && !now.signature);
  const result: ReturnType<typeof compare> = { files: [], uncovered: [] };
  const isOld = (time = Infinity): boolean => time < startedAt - CLOCK_SLACK_MS;
  for (const { now, old } of changed) {
    const isNew = !old?.signature;
    const isUnknown = !recorded.has(now.version?.hash ?? "");
    // It was ignored, or has been moved in from elsewhere. Deleting it would destroy the only copy.
    const cameIntoView = isNew && isUnknown && isOld(now.bornAt) && isOld(now.arrivedAt ?? 0);
    // A move from another file system makes a new file, and keeps only its date.
    const mayBeUnpacked = isUnknown && (isOld(now.modifiedAt) || (isNew && isOld(now.bornAt)));
    const existed =
      cameIntoView || (isNew && wasIgnored?.(now.path))
        ? "it existed before, ignored or under another name"
        : undefined;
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

interface Circumstances {
  root: string;
  command: CommandText;
  output: string;
  startedAt: number;
  endedAt: number;
  overlapped: boolean;
  after: Look;
}

/** Nothing tells a save in another editor from a long command's own work, so most of its changes are doubtful. */
export function withDoubts(
  files: FileChange[],
  { root, command, output, startedAt, endedAt, overlapped, after }: Circumstances,
): FileChange[] {
  if (!files.length || (!overlapped && endedAt - startedAt < QUICK_MS)) return files;
  const [written, reported] = [pathsWrittenBy(command), pathsReportedIn(output, command.cwd)];
  const times = new Map(after.files.map(({ path, changedAt }) => [path, changedAt]));
  const isCommands = ({ path, before }: FileChange): boolean => {
    const [absolute, changedAt = endedAt] = [join(root, path), times.get(path)];
    if (!before) return written.has(absolute) || reported.has(absolute);
    // In `sed -i … a.ts && npm test`, a change to a.ts halfway through is not sed's.
    return written.has(absolute) && Math.min(changedAt - startedAt, endedAt - changedAt) < QUICK_MS;
  };
  const doubt = overlapped
    ? "another thread ran a command at the same time"
    : "it changed during a long command, so it may be your own save";
  return files.map((file) => (file.doubt || isCommands(file) ? file : { ...file, doubt }));
}
