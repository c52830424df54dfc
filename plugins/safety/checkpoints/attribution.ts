// Decides which of the differences between two snapshots were made by the command.
import { join } from "node:path";
import type { CheckpointClock, FileChange, FileNote } from "#kernel/contracts/changes";
import { SYSTEM_CLOCK } from "./clock.ts";
import { type CommandText, pathsReportedIn, pathsWrittenBy } from "./command-text.ts";
import type { Snapshot, FileState } from "./snapshot.ts";
import { CLOCK_SLACK_MS, sameContent, sameVersion } from "./store.ts";
import type { WatchLine } from "./watch-files.ts";

/** In a command shorter than this, a person is unlikely to have saved a file. */
const QUICK_MS = 1000;

export function compare(
  before: FileState[],
  after: FileState[],
  startedAt: number,
  wasIgnored?: (path: string) => boolean,
  clock = SYSTEM_CLOCK,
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
  const isOld = (time = Infinity): boolean => clock.elapsed(time, startedAt) > CLOCK_SLACK_MS;
  for (const { now, old } of changed) {
    const isNew = !old?.signature;
    const isUnknown = !recorded.has(now.version?.hash ?? "");
    // It was ignored, or has been moved in from elsewhere. Deleting it would destroy the only copy.
    const existedBefore = isNew && isUnknown && isOld(now.bornAt) && isOld(now.arrivedAt ?? 0);
    // A move from another file system makes a new file, and keeps only its date.
    const mayBeUnpacked = isUnknown && (isOld(now.modifiedAt) || (isNew && isOld(now.bornAt)));
    const existed =
      existedBefore || (isNew && wasIgnored?.(now.path))
        ? "it existed before the command, as an ignored file or under another name"
        : undefined;
    const reason = old?.skipped ?? now.skipped ?? existed;
    const doubt =
      isNew && lost
        ? `it may have been made from ${lost.now.path}, which cannot be restored`
        : mayBeUnpacked
          ? "its modification time is older than the command, so it was unpacked or copied, or it is your own file"
          : undefined;
    if (reason) result.uncovered.push({ path: now.path, reason });
    else result.files.push({ path: now.path, before: old?.version, after: now.version, doubt });
  }
  result.files.sort((one, other) => (one.path < other.path ? -1 : 1));
  return result;
}

export function changedRepositories(
  { gitFolders: old = [] }: Snapshot,
  { gitFolders: now = [] }: Snapshot,
): FileNote[] {
  const only = (some: string[], others: string[], reason: string): FileNote[] =>
    some.filter((path) => !others.includes(path)).map((path) => ({ path, reason }));
  return [
    ...only(now, old, "this new repository stays, and git will show the files that undo removed as deleted"),
    ...only(old, now, "the history of this deleted or moved repository cannot be restored"),
  ];
}

/** Removes the changes that the user's editor or other threads reported as their own. */
export function withoutOthersChanges(files: FileChange[], lines: WatchLine[], thread: string): FileChange[] {
  const known = new Map<string, (FileChange & { isSave: boolean })[]>();
  for (const line of lines) {
    if (!("changes" in line)) continue;
    // A change that another thread is unsure about may be ours.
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

interface FinishedCommand {
  root: string;
  command: CommandText;
  output: string;
  startedAt: number;
  endedAt: number;
  overlapped: boolean;
  after: Snapshot;
}

/** During a long command, a save in another editor looks like the command's own work, so most changes get a `doubt`. */
export function withDoubts(
  files: FileChange[],
  { root, command, output, startedAt, endedAt, overlapped, after }: FinishedCommand,
  clock: CheckpointClock,
): FileChange[] {
  if (!files.length || (!overlapped && clock.elapsed(startedAt, endedAt) < QUICK_MS)) return files;
  const [written, reported] = [pathsWrittenBy(command), pathsReportedIn(output, command.cwd)];
  const times = new Map(after.files.map(({ path, changedAt }) => [path, changedAt]));
  const isCommands = ({ path, before }: FileChange): boolean => {
    const [absolute, changedAt = endedAt] = [join(root, path), times.get(path)];
    if (!before) return written.has(absolute) || reported.has(absolute);
    // In `sed -i … a.ts && npm test`, a change to a.ts halfway through is not sed's.
    const fromStartOrEnd = Math.min(clock.elapsed(startedAt, changedAt), clock.elapsed(changedAt, endedAt));
    return written.has(absolute) && fromStartOrEnd < QUICK_MS;
  };
  const doubt = overlapped
    ? "another thread ran a command at the same time"
    : "it changed during a long command, so you may have saved it yourself";
  return files.map((file) => (file.doubt || isCommands(file) ? file : { ...file, doubt }));
}
