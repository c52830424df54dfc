// Takes files back to their last reviewed state, so that what was kept stays.
import { SleepyError } from "#kernel/api";
import {
  type FileChange,
  type FileVersion,
  HISTORY_ACTION,
  type UndoReport,
  type UndoRequest,
} from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Run } from "#kernel/contracts/runs";
import { movedBy, reverse } from "./apply-reversal.ts";
import { ChangeLog, type Entry, groupBy, idsOf } from "./change-log.ts";
import { confirmDoubtful, notesOf, singleFileUndos } from "./doubts.ts";
import { stored, withContent } from "./file-review.ts";
import { noHunk, PENDING, withHunks } from "./hunks.ts";
import { asChangedFiles, type Pending, type PendingFile, sidesOf } from "./pending.ts";
import { tellModel } from "./reminder.ts";
import { reverseAll } from "./reverse.ts";
import { isUnder } from "./selection.ts";
import { followInIndex } from "./staged-files.ts";
import { sameContent, type Store } from "./store.ts";
import { gapsIn, stepsAround } from "./undo.ts";

interface Attribution {
  reversed: Entry[];
  parts: (FileChange & { turn?: number })[];
}

/** With `isPartial`, the file's other changes stay. */
function narrowedToHunk(store: Store, files: PendingFile[], id: string): PendingFile {
  const [file] = files;
  const [shown] = file && files.length === 1 ? withMovesOnce(asChangedFiles(store, file)) : [];
  const content = shown?.hunks.some((hunk) => hunk.id === id) && withHunks(shown, (other) => other !== id, PENDING);
  if (!file || !shown || !content) throw noHunk(id, { pending: true });
  if (shown.hunks.length === 1 && !file.movedFrom) return file;
  return { ...file, movedFrom: undefined, reviewed: withContent(file.current, content), isPartial: true };
}

function hasTypedLines(store: Store, file: PendingFile): boolean {
  if (!file.typed.length) return false;
  const typed = new Set(file.typed.map((line) => `+${Buffer.from(line, "latin1").toString().replace(/\n$/, "")}`));
  return asChangedFiles(store, file).some(
    ({ opaque, hunks }) => opaque ?? hunks.some(({ lines }) => lines.some((line) => typed.has(line))),
  );
}

function changesOf(store: Store, { path, movedFrom, reviewed, current }: PendingFile): FileChange[] {
  const [before, after] = [stored(store, reviewed), stored(store, current)];
  return movedFrom
    ? [
        { path: movedFrom, before },
        { path, after, movedFrom },
      ]
    : [{ path, before, after }];
}

/** Divides an undo of one file into the turns that it reversed whole, and the rest, so that each turn's diff stays true. */
function attribute(store: Store, { path, before, after }: FileChange, live: Entry[]): Attribution {
  const without = (own: Entry[], version: FileVersion | undefined): FileVersion | undefined | false => {
    const reversal = reverseAll(store, own, version);
    return "version" in reversal && reversal.version;
  };
  const turns = [...groupBy(live, ({ turn }) => turn)].filter(([turn]) => turn).reverse();
  let [reached, reversed] = [before, [] as Entry[]];
  const remaining = turns.filter(([, own]) => {
    const [now, then] = [without(own, reached), without(own, after)];
    if (now === false || then === false || !sameContent(then, after) || sameContent(now, reached)) return true;
    [reached, reversed] = [now, own.concat(reversed)];
    return false;
  });
  if (sameContent(reached, after)) return { reversed, parts: [] };
  const [turn] =
    remaining.find(([, own]) => {
      const [now, then] = [without(own, reached), without(own, after)];
      return now !== false && then !== false && sameContent(now, then);
    }) ?? [];
  return { reversed, parts: [{ path, before: reached, after, turn }] };
}

export async function undoPending(
  store: Store,
  files: Files,
  pending: Pending,
  run: Run,
  request: UndoRequest,
): Promise<UndoReport> {
  const { thread, log } = run;
  const { path: wanted, hunk } = request;
  const changeLog = new ChangeLog(thread);
  const all = await pending.of(thread, undefined, changeLog);
  const found = all.filter((file) => sidesOf(file).some((path) => isUnder(path, wanted)));
  const chosen = hunk === undefined ? found : [narrowedToHunk(store, found, hunk)];
  if (!chosen.length)
    throw new SleepyError({
      code: "undo.nothing",
      problem: `No changes are waiting for review${wanted === undefined ? "" : ` in ${wanted}`}.`,
      next: "To undo changes that you kept, undo their turn.",
      actions: [HISTORY_ACTION],
    });

  const entries = chosen.flatMap((file) => file.entries).filter(({ undone }) => !undone);
  const edited = chosen.filter((file) => hasTypedLines(store, file)).map(({ path }) => ({ path }));
  // A hunk is undone with its lines in view, so only a created file can still surprise the user.
  const risky = hunk === undefined || !chosen[0]?.reviewed ? entries : [];
  const unconfirmed = await confirmDoubtful(store, risky, request, run, edited);
  const held = new Set([...unconfirmed.keys()].map(({ path }) => path));
  const allowed = chosen.filter((file) => !sidesOf(file).some((path) => held.has(path)));
  const changes = allowed.flatMap((file) => changesOf(store, file));
  // A path that a file only passed through has nothing to restore.
  const pendingPaths = new Set(all.flatMap(sidesOf));
  const steps = stepsAround(entries, changeLog).map((step) => step.filter(({ path }) => pendingPaths.has(path)));
  const { done, restored, left } = await reverse(store, files, run, {
    changes,
    steps: [changes, ...steps],
    since: entries.reduce((first, { startedAt }) => Math.min(first, startedAt), Infinity),
    kind: "undo",
    changeLog,
  });

  const fileAt = new Map(allowed.flatMap((file) => sidesOf(file).map((at) => [at, file])));
  const live = changeLog.liveByPath();
  const results = done.map((change): Attribution => {
    const file = fileAt.get(change.path);
    const own = (live.get(change.path) ?? []).filter(({ of }) => of >= (file?.entries[0]?.of ?? 0));
    const isWhole = !file?.isPartial && own.every(({ kept }) => !kept);
    return isWhole ? { reversed: own, parts: [] } : attribute(store, change, own);
  });
  const skipped = [...left, ...notesOf(unconfirmed)];
  if (done.length)
    log.append({
      type: "undo",
      changes: idsOf(results.flatMap(({ reversed }) => reversed)),
      files: done,
      parts: results.flatMap(({ parts }) => parts),
    });
  if (restored.length)
    await tellModel(store, run, {
      action: allowed.some(({ isPartial }) => isPartial) ? "undid part of your changes to" : "undid your changes to",
      changes: done,
      skipped: { lead: "These files were not undone", files: skipped },
    });
  const turns = new Set(entries.map(({ turn }) => turn));
  const recorded = wanted === undefined ? changeLog.steps.filter(({ turn }) => turns.has(turn)) : [];
  return {
    subject: `the pending changes${wanted === undefined ? "" : ` in ${wanted}`}`,
    restored,
    moved: movedBy(store, done),
    left: skipped,
    ...(await followInIndex(store, done)),
    notCovered: gapsIn({ steps: recorded }, changeLog),
    rewound: false,
    actions: singleFileUndos(store, request, entries, unconfirmed),
  };
}
