import { resolve } from "node:path";
import { messageOf, SleepyError } from "#kernel/api";
import type { ChangeId, FileChange, FileNote, Selection, UndoReport, UndoRequest } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { netChange, withoutHunk } from "./changed-files.ts";
import { type Entry, groupBy, Ledger } from "./ledger.ts";
import { deletionsThatCanWait, strandedMoves } from "./moves.ts";
import type { Recorder } from "./recorder.ts";
import { Restorer } from "./restore.ts";
import { planRewind } from "./rewind.ts";
import { isUnder, select, type Selected } from "./selection.ts";
import { lostSourceOf } from "./sources.ts";
import { sameVersion, type Store } from "./store.ts";
import { recoverFromGit } from "./tracked-versions.ts";
import { announce } from "./watch-files.ts";

const MAX_NAMES_FOR_MODEL = 30;
const BLIND_SPOTS =
  "Commands ran. What they did to ignored files, to git's commits, branches and index, or outside this folder stays.";

interface Parts {
  store: Store;
  recorder: Recorder;
  files: Files;
}

interface Job {
  changes: FileChange[];
  /** The same changes and those made together with them, by step. */
  steps: FileChange[][];
  since: number;
  kind: "undo" | "redo";
  ledger: Ledger;
}

interface Outcome {
  done: FileChange[];
  restored: string[];
  left: FileNote[];
}

const pathsOf = (items: { path: string }[]): Set<string> => new Set(items.map(({ path }) => path));
const idsOf = (entries: Entry[]): ChangeId[] => entries.map(({ of, path }) => ({ of, path }));

export async function undo(parts: Parts, run: Run, request: UndoRequest): Promise<UndoReport> {
  await parts.recorder.recover(run);
  const { thread, log } = run;
  const ledger = new Ledger(thread);
  const point = request.rewind ? planRewind(request, ledger, thread) : undefined;
  const selected = point?.selected ?? select(ledger, request);
  // A plain undo passes over later turns of which nothing was recorded, and must say what they did.
  const isPlain = request.turn === undefined && request.step === undefined && request.path === undefined;
  const notCovered = gapsIn(
    isPlain && selected.entries.length ? select(ledger, { turn: selected.turn, onward: true }) : selected,
    ledger,
  );
  if (!point && !selected.entries.length)
    throw new SleepyError({
      code: "undo.nothing",
      problem: [
        `There is nothing to undo${request.path === undefined ? "" : ` in ${request.path}`}.`,
        ...notCovered,
      ].join(" "),
      next: '"history" lists what was changed.',
    });

  const hunk = request.hunk === undefined ? undefined : hunkChange(parts.store, selected, request.hunk);
  const unconfirmed = await confirmDoubtful(parts.store, hunk ? [] : selected.entries, request, run);
  const entries = hunk ? [] : selected.entries.filter((entry) => !unconfirmed.has(entry));
  const since = selected.entries.reduce((first, { startedAt }) => Math.min(first, startedAt), Infinity);
  const { done, restored, left } = await reverse(parts, run, {
    changes: hunk ? [hunk] : entries,
    steps: stepsAround(entries, ledger),
    since,
    kind: "undo",
    ledger,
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
  if (point) rewindTo(point.to, run);
  else tellModel(run, hunk ? "undid part of your changes to" : "undid your changes to", restored);
  return {
    subject: selected.subject,
    restored,
    left: [...left, ...notesOf(unconfirmed)],
    notCovered,
    rewound: Boolean(point),
    prompt: point?.prompt,
  };
}

export async function redo(parts: Parts, run: Run, { turn, step, path }: Selection): Promise<UndoReport> {
  const { thread, log } = run;
  const isMeant = (entry: Entry): boolean =>
    isUnder(entry.path, path) &&
    (typeof turn !== "number" || entry.turn === turn) &&
    (typeof step !== "number" || entry.step === step);
  const isNarrowed = path !== undefined || typeof turn === "number" || typeof step === "number";
  const ledger = new Ledger(thread);
  const last = ledger.undos.findLast(({ entries }) => !isNarrowed || entries.some(isMeant));
  if (!last)
    throw new SleepyError({
      code: "undo.nothing",
      problem: "There is nothing to redo.",
      next: '"history" shows what is undone.',
    });

  const { seq, at, rewoundFrom } = last.event;
  const { done, restored, left } = await reverse(parts, run, {
    changes: last.files.filter((file) => isUnder(file.path, path)),
    steps: [last.files],
    since: at,
    kind: "redo",
    ledger,
  });
  log.append({ type: "redo", of: seq, paths: done.map((file) => file.path) });
  const wentOn = thread.activeEvents.some(
    (event) => event.seq > seq && (event.type === "user" || event.type === "assistant"),
  );
  const rewound = rewoundFrom !== undefined && !wentOn && !last.partlyRedone && path === undefined;
  if (rewound) log.append({ type: "rewind", to: rewoundFrom });
  else tellModel(run, "brought back your changes to", restored);
  const turns = [...new Set(last.entries.map((entry) => entry.turn))];
  return { subject: turns.length ? `turn ${turns.join(", ")}` : "the rewind", restored, left, notCovered: [], rewound };
}

export function keep({ thread, log }: Run, selection: Selection): void {
  const entries = select(new Ledger(thread), selection).entries.filter(
    ({ disowned }) => !disowned || selection.path !== undefined,
  );
  if (entries.length) log.append({ type: "changes-kept", changes: idsOf(entries) });
}

function stepsAround(entries: Entry[], ledger: Ledger): Entry[][] {
  const touched = new Set(entries.map(({ of }) => of));
  return [
    ...groupBy(
      ledger.entries.filter(({ of, undone }) => touched.has(of) && !undone),
      ({ of }) => of,
    ).values(),
  ];
}

async function reverse(
  { store, files }: Parts,
  run: Run,
  { changes, steps, since, kind, ledger }: Job,
): Promise<Outcome> {
  const restorer = new Restorer(store, files);
  const attempts = groupBy(
    ledger.interrupted.flatMap((start) => (start.kind === kind ? start.files : [])),
    ({ path }) => path,
  );
  await recoverFromGit(store, changes);
  const [possible, finished, left]: [FileChange[], FileChange[], FileNote[]] = [[], [], []];
  for (const [path, own] of groupBy(changes, (change) => change.path)) {
    try {
      const present = await restorer.present(path);
      const earlier = attempts.get(path)?.find(({ after }) => sameVersion(after, present.unsaved ?? present.onDisk));
      const plan = restorer.plan(path, own, present);
      if (earlier) finished.push(earlier);
      else if ("reason" in plan) left.push({ path, reason: plan.reason });
      else possible.push(...plan);
    } catch (error) {
      left.push({ path, reason: messageOf(error) });
    }
  }
  const stillPossible = (applied = new Set<string>()): FileChange[] => {
    const stuck = pathsOf(left);
    const rest = possible.filter(({ path }) => !stuck.has(path));
    const stranded = strandedMoves(steps, pathsOf([...rest, ...finished]), stuck);
    const staying = pathsOf(stranded.filter(({ path }) => !applied.has(path)));
    for (const note of stranded) if (staying.has(note.path)) left.push(note);
    return rest.filter(({ path }) => !staying.has(path));
  };
  const planned = stillPossible();
  if (planned.length) run.log.append({ type: "undo-start", kind, files: planned });
  // A moved file is deleted only once its old place has really been written.
  const waiting = deletionsThatCanWait(planned);
  const first = planned.filter((change) => !waiting.has(change));
  for (const failure of await restorer.apply(first, since)) left.push(failure);
  const last = stillPossible(pathsOf(first)).filter((change) => waiting.has(change));
  for (const failure of await restorer.apply(last, since)) left.push(failure);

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
  const [only, ...others] = groupBy(entries, ({ path }) => path);
  const file = only && !others.length ? netChange(store, ...only) : undefined;
  const content = file?.hunks.some((hunk) => hunk.id === id) ? withoutHunk(file, id) : undefined;
  if (!file || !content)
    throw new SleepyError({
      code: "usage.no-hunk",
      problem: `There is no hunk ${id} there.`,
      next: 'Name one file, and a hunk that "diff" shows for it.',
    });
  const after = entries.at(-1)?.after;
  return file.hunks.length > 1 ? { path: file.path, before: { ...after, hash: store.put(content) }, after } : undefined;
}

function notesOf(reasons: Map<Entry, string>): FileNote[] {
  return [...new Map([...reasons].map(([{ path }, reason]) => [path, { path, reason }])).values()];
}

/** Gives the entries that must be left alone, each with its reason. */
async function confirmDoubtful(
  store: Store,
  entries: Entry[],
  request: UndoRequest,
  { log }: Run,
): Promise<Map<Entry, string>> {
  const [doubtful, onlyCopies] = [new Map<Entry, string>(), new Map<Entry, string>()];
  for (const entry of entries) {
    const source = lostSourceOf(store, entry);
    const risk = source && `it may hold the only copy of ${source}`;
    // A yes to the whole list, or -y, must not be enough to remove it.
    if (risk && request.path === undefined) onlyCopies.set(entry, `${risk}. To undo it anyway, name it with --file`);
    else if (risk) doubtful.set(entry, risk);
    else if (entry.doubt && (!entry.kept || entry.disowned)) doubtful.set(entry, entry.doubt);
  }
  const answer = doubtful.size ? await request.confirm?.(notesOf(doubtful)) : true;
  const disowned = answer === false ? [...doubtful.keys()].filter(({ doubt }) => doubt) : [];
  if (disowned.length) log.append({ type: "changes-kept", changes: idsOf(disowned), disowned: true });
  return answer ? onlyCopies : new Map([...doubtful, ...onlyCopies]);
}

function gapsIn({ steps, turn }: Selected, { turnsWithCommands }: Ledger): string[] {
  const notes = steps.flatMap(({ title, uncovered }) =>
    uncovered.map(({ path, reason }) =>
      path === "." ? `"${title}" was not recorded. ${reason}` : `${path} was not recorded: ${reason}.`,
    ),
  );
  const ranCommands = [turn ?? 0, ...steps.map((step) => step.turn)].some((each) => turnsWithCommands.has(each));
  return [...new Set(notes), ...(ranCommands ? [BLIND_SPOTS] : [])];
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

function tellModel({ log }: Run, what: string, paths: string[]): void {
  const more = paths.length > MAX_NAMES_FOR_MODEL ? ` and ${paths.length - MAX_NAMES_FOR_MODEL} more` : "";
  if (paths.length)
    log.append({
      type: "reminder",
      passive: true,
      text: `The user ${what}: ${paths.slice(0, MAX_NAMES_FOR_MODEL).join(", ")}${more}.`,
    });
}
