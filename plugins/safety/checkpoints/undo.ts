import { resolve } from "node:path";
import { SleepyError } from "#kernel/api";
import {
  type ChangeId,
  type FileChange,
  type FileNote,
  HISTORY_ACTION,
  type Selection,
  type UndoReport,
  type UndoRequest,
} from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { Action } from "#kernel/contracts/problems";
import type { Run } from "#kernel/contracts/runs";
import { netChanges, withoutHunk } from "./changed-files.ts";
import { clockOf } from "./clock.ts";
import { type Entry, groupBy, ChangeLog } from "./change-log.ts";
import { findMoves } from "./find-moves.ts";
import { jobGap } from "./job-gaps.ts";
import { asStep, deletionsThatCanWait, movedFolders, unsafeMoves } from "./moves.ts";
import { type Job, planReversal } from "./plan.ts";
import { tellModel } from "./reminder.ts";
import { Restorer } from "./restore.ts";
import { forgottenUndos, planRewind } from "./rewind.ts";
import { isUnder, movesAmong, select, type Selected, selectWithMoves } from "./selection.ts";
import { lostSourceOf } from "./sources.ts";
import { sameVersion, type Store } from "./store.ts";
import { recoverFromGit } from "./tracked-versions.ts";
import { announce } from "./watch-files.ts";

const MAX_ACTIONS = 3;
const COMMAND_LIMITS =
  "The agent ran commands. Undo does not revert their changes to ignored files, to git commits, branches and the index, or to anything outside this folder.";

interface Outcome {
  done: FileChange[];
  restored: string[];
  left: FileNote[];
}

const pathsOf = (items: { path: string }[]): Set<string> => new Set(items.map(({ path }) => path));
const idsOf = (entries: Entry[]): ChangeId[] => entries.map(({ of, path }) => ({ of, path }));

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
    notCovered,
    rewound: Boolean(point),
    prompt: point?.prompt,
    actions: request.path === undefined ? singleFileUndos(store, [...unconfirmed.keys()]) : undefined,
  };
}

export async function redo(store: Store, files: Files, run: Run, { turn, step, path }: Selection): Promise<UndoReport> {
  const { thread, log } = run;
  const isMeant = (entry: Entry): boolean =>
    isUnder(entry.path, path) &&
    (typeof turn !== "number" || entry.turn === turn) &&
    (typeof step !== "number" || entry.step === step);
  const isNarrowed = path !== undefined || typeof turn === "number" || typeof step === "number";
  const changeLog = new ChangeLog(thread);
  const last = changeLog.undos.findLast(({ entries }) => !isNarrowed || entries.some(isMeant));
  if (!last)
    throw new SleepyError({
      code: "undo.nothing",
      problem: "There is nothing to redo.",
      next: "Check the history to see what was undone.",
      actions: [HISTORY_ACTION],
    });

  const { seq, at, rewoundFrom } = last.event;
  const sides = new Set(
    findMoves(store, last.files).flatMap(({ from, to }) =>
      isUnder(from, path) || isUnder(to, path) ? [from, to] : [],
    ),
  );
  const { done, restored, left } = await reverse(store, files, run, {
    changes: last.files.filter((file) => isUnder(file.path, path) || sides.has(file.path)),
    steps: [last.files],
    since: at,
    kind: "redo",
    changeLog,
  });
  log.append({ type: "redo", of: seq, paths: done.map((file) => file.path) });
  const wentOn = thread.activeEvents.some(
    (event) => event.seq > seq && (event.type === "user" || event.type === "assistant"),
  );
  const rewound = rewoundFrom !== undefined && !wentOn && !last.partlyRedone && path === undefined;
  if (rewound) log.append({ type: "rewind", to: rewoundFrom });
  // The restored conversation already describes the restored files.
  if (rewound || restored.length)
    await tellModel(store, run, {
      action: "restored your changes to",
      changes: rewound ? [] : done,
      skipped: { lead: "Your changes to these files were undone, and could not be restored", files: left },
    });
  const turns = [...new Set(last.entries.map((entry) => entry.turn))];
  const subject = turns.length ? `turn ${turns.join(", ")}` : "the rewind";
  return { subject, restored, moved: movedBy(store, done), left, notCovered: [], rewound };
}

export function keep(store: Store, { thread, log }: Run, selection: Selection): void {
  const entries = selectWithMoves(store, new ChangeLog(thread), selection).entries.filter(
    ({ disowned }) => !disowned || selection.path !== undefined,
  );
  if (entries.length) log.append({ type: "changes-kept", changes: idsOf(entries) });
}

function stepsAround(entries: Entry[], changeLog: ChangeLog): Entry[][] {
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

function movedBy(store: Store, done: FileChange[]): UndoReport["moved"] {
  const moves = findMoves(store, done);
  return moves.length ? moves.map(({ from, to }) => ({ path: to, movedFrom: from })) : undefined;
}

async function reverse(store: Store, files: Files, run: Run, job: Job): Promise<Outcome> {
  const { since, kind } = job;
  const restorer = new Restorer(store, files, await clockOf(run));
  await recoverFromGit(store, job.changes);
  const { possible, finished, left, moves } = await planReversal(store, restorer, job);
  const steps = [...job.steps, ...moves.map(asStep)];
  const stillPossible = (applied = new Set<string>()): FileChange[] => {
    const stuck = pathsOf(left);
    const rest = possible.filter(({ path }) => !stuck.has(path));
    const unsafe = unsafeMoves(steps, moves, pathsOf([...rest, ...finished]), stuck);
    const staying = pathsOf(unsafe.filter(({ path }) => !applied.has(path)));
    for (const note of unsafe) if (staying.has(note.path)) left.push(note);
    return rest.filter(({ path }) => !staying.has(path));
  };
  const planned = stillPossible();
  if (planned.length) run.log.append({ type: "undo-start", kind, files: planned });
  const folders = movedFolders(store.root, moves);
  // A moved file is deleted only once its old place has really been written.
  const waiting = deletionsThatCanWait(planned);
  const first = planned.filter((change) => !waiting.has(change));
  for (const failure of await restorer.apply(first, since)) left.push(failure);
  const last = stillPossible(pathsOf(first)).filter((change) => waiting.has(change));
  for (const failure of await restorer.apply(last, since)) left.push(failure);
  for (const folder of folders) restorer.returnEmptyFolders(folder, since);

  const failed = pathsOf(left);
  const done = [...finished, ...planned.filter(({ path }) => !failed.has(path))];
  announce(store, { changes: done, by: run.thread.id });
  const restored = pathsOf(done.filter(({ before, after }) => !sameVersion(before, after)));
  const { root, trust } = await run.scope.get(WORKSPACE);
  // If trust cannot be saved, the next run asks for it. The undo itself must still be logged.
  await trust.followUndo?.([...restored].map((path) => resolve(root, path))).catch(() => undefined);
  return { done, restored: [...restored], left };
}

/** Undefined when the hunk is the file's whole change. */
function hunkChange(store: Store, { entries }: Selected, id: string): FileChange | undefined {
  const shown = withMovesOnce(netChanges(store, entries));
  // A move and the new file at its old path are selected together.
  const isOneFile = shown.filter(({ recreated }) => !recreated).length <= 1;
  const file = isOneFile ? shown.find(({ hunks }) => hunks.some((hunk) => hunk.id === id)) : undefined;
  const content = file && withoutHunk(file, id);
  if (!file || !content)
    throw new SleepyError({
      code: "usage.no-hunk",
      problem: `The selected changes have no hunk ${id}.`,
      next: "Select one file, and use a hunk ID from its diff.",
      actions: [{ label: "Show the changes", command: ["diff"] }],
    });
  const after = entries.findLast(({ path }) => path === file.path)?.after;
  if (file.recreated) return { path: file.path, after };
  if (file.hunks.length === 1 && !file.movedFrom) return undefined;
  return { path: file.path, before: { ...after, hash: store.put(content) }, after };
}

function notesOf(reasons: Map<Entry, string>): FileNote[] {
  return [...new Map([...reasons].map(([{ path }, reason]) => [path, { path, reason }])).values()];
}

/** A file that may be the only copy of something is undone only when it is selected by itself. */
function singleFileUndos(store: Store, skipped: Entry[]): Action[] | undefined {
  const turns = new Map(skipped.filter((entry) => lostSourceOf(store, entry)).map(({ path, turn }) => [path, turn]));
  const actions = [...turns].slice(0, MAX_ACTIONS).map(([path, turn]) => ({
    label: `Undo ${path} anyway`,
    command: ["undo", "--turn", String(turn), `--file=${path}`],
  }));
  return actions.length ? actions : undefined;
}

/** Returns the entries that must be skipped, each with its reason. */
async function confirmDoubtful(
  store: Store,
  entries: Entry[],
  request: UndoRequest,
  { log }: Run,
): Promise<Map<Entry, string>> {
  const [doubtful, onlyCopies] = [new Map<Entry, string>(), new Map<Entry, string>()];
  for (const entry of entries) {
    const source = lostSourceOf(store, entry);
    const risk = source && `it may contain the only copy of ${source}`;
    // A yes to the whole list, or -y, must not be enough to remove it.
    if (risk && request.path === undefined) onlyCopies.set(entry, `${risk}. To undo it anyway, undo only this file`);
    else if (risk) doubtful.set(entry, risk);
    else if (entry.doubt && (!entry.kept || entry.disowned)) doubtful.set(entry, entry.doubt);
  }
  const answer = doubtful.size ? await request.confirm?.(notesOf(doubtful)) : true;
  const disowned = answer === false ? [...doubtful.keys()].filter(({ doubt }) => doubt) : [];
  if (disowned.length) log.append({ type: "changes-kept", changes: idsOf(disowned), disowned: true });
  return answer ? onlyCopies : new Map([...doubtful, ...onlyCopies]);
}

function gapsIn({ steps, turn }: Selected, { turnsWithCommands }: ChangeLog): string[] {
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
