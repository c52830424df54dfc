import { SleepyError } from "#kernel/api";
import { type FileChange, HISTORY_ACTION, type UndoReport, type UndoRequest } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Run } from "#kernel/contracts/runs";
import { movedBy, reverse } from "./apply-reversal.ts";
import { netChanges } from "./changed-files.ts";
import { type Entry, groupBy, ChangeLog, idsOf, pathsOf } from "./change-log.ts";
import { confirmDoubtful, notesOf, singleFileUndos } from "./doubts.ts";
import { noHunk, withHunks } from "./hunks.ts";
import { jobGap } from "./job-gaps.ts";
import { asStep } from "./moves.ts";
import { tellModel } from "./reminder.ts";
import { forgottenUndos, planRewind } from "./rewind.ts";
import { movesAmong, select, type Selected, selectWithMoves } from "./selection.ts";
import { followInIndex } from "./staged-files.ts";
import type { Store } from "./store.ts";

const COMMAND_LIMITS =
  "The agent ran commands. Undo does not revert their changes to ignored files, to git commits, branches and the index, or to anything outside this folder.";

export async function undo(store: Store, files: Files, run: Run, request: UndoRequest): Promise<UndoReport> {
  const { thread, log } = run;
  const changeLog = new ChangeLog(thread);
  const point = request.rewind ? planRewind(request, changeLog, thread) : undefined;
  const selected = point?.selected ?? selectWithMoves(store, changeLog, request);
  // A plain undo skips later turns that have no recorded changes, and must say what they did.
  const isPlain = request.turn === undefined && request.step === undefined && request.path === undefined;
  const notCovered = gapsIn(
    isPlain && selected.entries.length ? select(changeLog, { turn: selected.turn, onward: true }) : selected,
    changeLog,
  ).concat(jobGap(changeLog, request.rewind ? { ...request, onward: true } : request) ?? []);
  if (!point && !selected.entries.length)
    throw new SleepyError({
      code: "undo.nothing",
      problem: [
        `There is nothing to undo${request.path === undefined ? "" : ` in ${request.path}`}.`,
        ...notCovered,
      ].join(" "),
      next: "Check the history to see what was changed.",
      actions: [HISTORY_ACTION],
    });

  const hunk = request.hunk === undefined ? undefined : hunkChange(store, selected, request.hunk);
  const unconfirmed = await confirmDoubtful(store, hunk ? [] : selected.entries, request, run);
  const entries = hunk ? [] : selected.entries.filter((entry) => !unconfirmed.has(entry));
  const since = selected.entries.reduce((first, { startedAt }) => Math.min(first, startedAt), Infinity);
  const { done, restored, left } = await reverse(store, files, run, {
    changes: hunk ? [hunk] : entries,
    steps: [...stepsAround(entries, changeLog), ...movesAround(store, entries, changeLog)],
    changedLater: changedAfter(entries, changeLog),
    since,
    kind: "undo",
    changeLog,
  });
  const paths = pathsOf(done);
  if (done.length || point)
    log.append({
      type: "undo",
      changes: idsOf(entries.filter(({ path }) => paths.has(path))),
      files: done,
      hunkOfTurn: hunk && selected.entries.at(-1)?.turn,
      rewoundFrom: point && thread.events.at(-1)?.seq,
    });
  const skipped = [...left, ...notesOf(unconfirmed)];
  if (point) {
    rewindTo(point.to, run);
    await tellModel(store, run, {
      action: "undid or restored your changes to",
      changes: forgottenUndos(point.to, changeLog, thread),
      skipped: { lead: "The user removed later messages, but these files keep changes from them", files: skipped },
    });
  } else if (restored.length)
    await tellModel(store, run, {
      action: hunk ? "undid part of your changes to" : "undid your changes to",
      changes: done,
      skipped: { lead: "These files were not undone", files: skipped },
    });
  return {
    subject: selected.subject,
    restored,
    moved: movedBy(store, done),
    left: skipped,
    ...(await followInIndex(store, done)),
    notCovered,
    rewound: Boolean(point),
    prompt: point?.prompt,
    actions: singleFileUndos(store, request, selected.entries, unconfirmed),
  };
}

export function stepsAround(entries: Entry[], changeLog: ChangeLog): Entry[][] {
  const touched = new Set(entries.map(({ of }) => of));
  return [
    ...groupBy(
      changeLog.entries.filter(({ of, undone }) => touched.has(of) && !undone),
      ({ of }) => of,
    ).values(),
  ];
}

function changedAfter(entries: Entry[], changeLog: ChangeLog): Set<string> {
  const last = new Map(entries.map(({ path, of }) => [path, of]));
  return pathsOf(
    changeLog.entries.filter(({ path, of, undone, disowned }) => !undone && !disowned && of > (last.get(path) ?? of)),
  );
}

/** The moves in the same turns whose new file `entries` made. Another step may have deleted the old file. */
function movesAround(store: Store, entries: Entry[], changeLog: ChangeLog): FileChange[][] {
  const creations = entries.filter(({ before }) => !before);
  return [...groupBy(creations, ({ turn }) => turn)].flatMap(([turn, created]) => {
    const paths = pathsOf(created);
    const live = changeLog.entries.filter((entry) => entry.turn === turn && !entry.undone);
    return movesAmong(store, live).flatMap((move) => (paths.has(move.to) ? [asStep(move)] : []));
  });
}

/** Undefined when the hunk is the file's whole change. */
function hunkChange(store: Store, { entries }: Selected, id: string): FileChange | undefined {
  const shown = withMovesOnce(netChanges(store, entries));
  // A move and the new file at its old path are selected together.
  const isOneFile = shown.filter(({ recreated }) => !recreated).length <= 1;
  const file = isOneFile ? shown.find(({ hunks }) => hunks.some((hunk) => hunk.id === id)) : undefined;
  const content = file && withHunks(file, (other) => other !== id);
  if (!file || !content) throw noHunk(id, {});
  const after = entries.findLast(({ path }) => path === file.path)?.after;
  if (file.recreated) return { path: file.path, after };
  if (file.hunks.length === 1 && !file.movedFrom) return undefined;
  return { path: file.path, before: { ...after, hash: store.put(content) }, after };
}

export function gapsIn({ steps, turn }: Pick<Selected, "steps" | "turn">, { turnsWithCommands }: ChangeLog): string[] {
  const notes = steps.flatMap(({ title, uncovered }) =>
    uncovered.map(({ path, reason }) =>
      path === "." ? `"${title}" was not recorded. ${reason}` : `${path} was not recorded: ${reason}.`,
    ),
  );
  const ranCommands = [turn ?? 0, ...steps.map((step) => step.turn)].some((each) => turnsWithCommands.has(each));
  return [...new Set(notes), ...(ranCommands ? [COMMAND_LIMITS] : [])];
}

function rewindTo(to: number, { thread, log }: Run): void {
  // A follow-up is queued before its turn starts, so the rewind alone would put it back in the queue.
  const sent = thread.activeEvents.flatMap((event) => {
    const id = event.type === "user" ? event.queueId : event.type === "unqueued" ? event.id : undefined;
    return id && event.seq > to ? [id] : [];
  });
  log.append({ type: "rewind", to });
  for (const id of sent) log.append({ type: "unqueued", id });
}
