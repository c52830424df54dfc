// Takes files back to their last reviewed state, so that what was kept stays.
import { SleepyError } from "#kernel/api";
import { type FileChange, HISTORY_ACTION, type UndoReport, type UndoRequest } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Run } from "#kernel/contracts/runs";
import { movedBy, reverse } from "./apply-reversal.ts";
import { ChangeLog, type Entry, groupBy, idsOf } from "./change-log.ts";
import { confirmDoubtful, notesOf, singleFileUndos } from "./doubts.ts";
import { stored, withContent } from "./file-review.ts";
import { noHunk, PENDING, withHunks } from "./hunks.ts";
import { asChangedFiles, type Pending, type PendingFile } from "./pending.ts";
import { tellModel } from "./reminder.ts";
import { reverseAll } from "./reverse.ts";
import { followInIndex } from "./staged-files.ts";
import { sameContent, type Store } from "./store.ts";
import { gapsIn, stepsAround } from "./undo.ts";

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

/** Which of a file's recorded changes an undo reversed. If it reversed none whole, the turn that it took lines from. */
function attribute(store: Store, { before, after }: FileChange, live: Entry[]): Entry[] | { turn?: number } {
  const turns = [...groupBy(live, ({ turn }) => turn)].filter(([turn]) => turn).reverse();
  for (const [turn, own] of turns) {
    const [withHunk, without] = [before, after].map((version) => reverseAll(store, own, version));
    if (!withHunk || !without || "reason" in withHunk || "reason" in without) continue;
    if (sameContent(withHunk.version, after)) return own;
    if (sameContent(withHunk.version, without.version)) return { turn };
  }
  return {};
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
  const found = await pending.of(thread, wanted, changeLog);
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
  const allowed = chosen.filter(({ path, movedFrom = path }) => !held.has(path) && !held.has(movedFrom));
  const changes = allowed.flatMap((file) => changesOf(store, file));
  const { done, restored, left } = await reverse(store, files, run, {
    changes,
    steps: [changes, ...stepsAround(entries, changeLog)],
    since: entries.reduce((first, { startedAt }) => Math.min(first, startedAt), Infinity),
    kind: "undo",
    changeLog,
  });

  const fileAt = new Map(allowed.flatMap((file) => [file.path, file.movedFrom ?? file.path].map((at) => [at, file])));
  const live = groupBy(
    changeLog.entries.filter(({ undone, disowned }) => !undone && !disowned),
    ({ path }) => path,
  );
  const results = done.map((change) => {
    const file = fileAt.get(change.path);
    const own = (live.get(change.path) ?? []).filter(({ of }) => of >= (file?.entries[0]?.of ?? 0));
    const isWhole = !file?.isPartial && own.every(({ kept }) => !kept);
    return { path: change.path, result: isWhole ? own : attribute(store, change, own) };
  });
  const skipped = [...left, ...notesOf(unconfirmed)];
  if (done.length)
    log.append({
      type: "undo",
      changes: idsOf(results.flatMap(({ result }) => (Array.isArray(result) ? result : []))),
      files: done,
      parts: results.flatMap(({ path, result }) => (Array.isArray(result) ? [] : { path, ...result })),
    });
  if (restored.length)
    await tellModel(store, run, {
      action: allowed.some(({ isPartial }) => isPartial) ? "undid part of your changes to" : "undid your changes to",
      changes: done,
      skipped: { lead: "These files were not undone", files: skipped },
    });
  const turns = new Set(entries.map(({ turn }) => turn));
  const steps = wanted === undefined ? changeLog.steps.filter(({ turn }) => turns.has(turn)) : [];
  return {
    subject: `the pending changes${wanted === undefined ? "" : ` in ${wanted}`}`,
    restored,
    moved: movedBy(store, done),
    left: skipped,
    ...(await followInIndex(store, done)),
    notCovered: gapsIn({ steps }, changeLog),
    rewound: false,
    actions:
      wanted === undefined
        ? singleFileUndos(
            store,
            entries.filter((entry) => unconfirmed.has(entry)),
          )
        : undefined,
  };
}
