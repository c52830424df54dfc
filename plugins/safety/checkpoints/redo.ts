import { SleepyError } from "#kernel/api";
import { type FileNote, HISTORY_ACTION, type Selection, type UndoReport } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import type { Run } from "#kernel/contracts/runs";
import { movedBy, reverse } from "./apply-reversal.ts";
import { ChangeLog, type Entry, idsOf, pathsOf, undoingOf } from "./change-log.ts";
import { findMoves } from "./find-moves.ts";
import { tellModel } from "./reminder.ts";
import { isUnder } from "./selection.ts";
import type { Store } from "./store.ts";

/** A change that was made on top of an undone one cannot come back alone. */
function withAdvice(note: FileNote, meant: Entry[], others: Entry[]): FileNote {
  const first = meant.find(({ path }) => path === note.path);
  const earlier = others.find(({ path, of }) => path === note.path && of < (first?.of ?? 0));
  return earlier ? { ...note, reason: `it depends on turn ${earlier.turn}, which is undone. Redo that first` } : note;
}

export async function redo(store: Store, files: Files, run: Run, selection: Selection): Promise<UndoReport> {
  const { thread, log } = run;
  const { turn, step, onward, path } = selection;
  const matches = (wanted: number | string | undefined, own: number): boolean =>
    typeof wanted !== "number" || (onward ? own >= wanted : own === wanted);
  const isInTime = (entry: Entry): boolean => matches(turn, entry.turn) && matches(step, entry.step);
  const isNarrowed = path !== undefined || typeof turn === "number" || typeof step === "number";
  const changeLog = new ChangeLog(thread);
  const last = changeLog.undos.findLast(
    ({ entries }) => !isNarrowed || entries.some((entry) => isInTime(entry) && isUnder(entry.path, path)),
  );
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
  const isInPlace = (file: { path: string }): boolean => isUnder(file.path, path) || sides.has(file.path);
  const others = last.entries.filter((entry) => !isInTime(entry));
  // Where the undo also reversed other turns, the selected changes are made again one by one.
  const shared = pathsOf(others);
  const meant = last.entries.filter((entry) => isInTime(entry) && isInPlace(entry));
  const some = meant.filter((entry) => shared.has(entry.path));
  const changes = [...last.files.filter((file) => isInPlace(file) && !shared.has(file.path)), ...undoingOf(some, seq)];
  const outcome = await reverse(store, files, run, {
    changes,
    steps: [others.length ? changes : last.files],
    since: at,
    kind: "redo",
    changeLog,
  });
  const { done, restored } = outcome;
  const left = outcome.left.map((note) => withAdvice(note, meant, others));
  const partly = done.filter((file) => shared.has(file.path));
  const partlyPaths = pathsOf(partly);
  log.append({
    type: "redo",
    of: seq,
    paths: done.flatMap((file) => (shared.has(file.path) ? [] : file.path)),
    partial: partly.length
      ? { changes: idsOf(some.filter((entry) => partlyPaths.has(entry.path))), files: partly }
      : undefined,
  });
  const wentOn = thread.activeEvents.some(
    (event) => event.seq > seq && (event.type === "user" || event.type === "assistant"),
  );
  const rewound = rewoundFrom !== undefined && !wentOn && !last.partlyRedone && path === undefined && !others.length;
  if (rewound) log.append({ type: "rewind", to: rewoundFrom });
  // The restored conversation already describes the restored files.
  if (rewound || restored.length)
    await tellModel(store, run, {
      action: "restored your changes to",
      changes: rewound ? [] : done,
      skipped: { lead: "Your changes to these files were undone, and could not be restored", files: left },
    });
  const turns = [...new Set(meant.map((entry) => entry.turn))].filter(Boolean).sort((a, b) => a - b);
  const subject = turns.length ? `turn ${turns.join(", ")}` : meant.length ? "the last undo" : "the rewind";
  return { subject, restored, moved: movedBy(store, done), left, notCovered: [], rewound };
}
