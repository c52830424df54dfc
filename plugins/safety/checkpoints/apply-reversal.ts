// Carries out an undo or redo on the files, as far as that is safe.
import { resolve } from "node:path";
import type { FileChange, FileNote, UndoReport } from "#kernel/contracts/changes";
import type { Files } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { pathsOf } from "./change-log.ts";
import { clockOf } from "./clock.ts";
import { findMoves } from "./find-moves.ts";
import { asStep, deletionsThatCanWait, movedFolders, unsafeMoves } from "./moves.ts";
import { type Job, planReversal } from "./plan.ts";
import { Restorer } from "./restore.ts";
import { sameVersion, type Store } from "./store.ts";
import { recoverFromGit } from "./tracked-versions.ts";
import { announce } from "./watch-files.ts";

interface Outcome {
  done: FileChange[];
  restored: string[];
  left: FileNote[];
}

export function movedBy(store: Store, done: FileChange[]): UndoReport["moved"] {
  const moves = findMoves(store, done);
  return moves.length ? moves.map(({ from, to }) => ({ path: to, movedFrom: from })) : undefined;
}

export async function reverse(store: Store, files: Files, run: Run, job: Job): Promise<Outcome> {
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
