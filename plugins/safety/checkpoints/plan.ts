// Works out what an undo or redo must write, without changing a file.
import { messageOf } from "#kernel/api";
import type { FileChange, FileNote } from "#kernel/contracts/changes";
import { type ChangeLog, groupBy } from "./change-log.ts";
import { findMoves, type Move } from "./find-moves.ts";
import { withLaterEdits } from "./moves.ts";
import type { CurrentFile, Restorer } from "./restore.ts";
import { CONFLICT } from "./reverse.ts";
import { sameContent, sameVersion, type Store } from "./store.ts";

export interface Job {
  changes: FileChange[];
  /** The same changes and those made together with them, by step. */
  steps: FileChange[][];
  /** The paths where the agent made later changes, which are not being undone. */
  changedLater?: Set<string>;
  since: number;
  kind: "undo" | "redo";
  changeLog: ChangeLog;
}

interface Plan {
  possible: FileChange[];
  /** What an undo that was killed has done already. */
  finished: FileChange[];
  left: FileNote[];
  /** The moves whose old path `possible` writes. */
  moves: Move[];
}

export async function planReversal(store: Store, restorer: Restorer, job: Job): Promise<Plan> {
  const attempts = groupBy(
    job.changeLog.interrupted.flatMap((start) => (start.kind === job.kind ? start.files : [])),
    ({ path }) => path,
  );
  const byPath = groupBy(job.changes, ({ path }) => path);
  const [plans, reasons] = [new Map<string, FileChange[]>(), new Map<string, string>()];
  const [found, finished] = [new Map<string, CurrentFile>(), [] as FileChange[]];
  for (const [path, own] of byPath) {
    try {
      const present = await restorer.present(path);
      const earlier = attempts.get(path)?.find(({ after }) => sameVersion(after, present.unsaved ?? present.onDisk));
      const plan = restorer.plan(path, own, present);
      if (earlier) finished.push(earlier);
      else if ("reason" in plan) reasons.set(path, plan.reason);
      else plans.set(path, plan);
      if (!earlier) found.set(path, present);
    } catch (error) {
      reasons.set(path, messageOf(error));
    }
  }
  const moves = findMoves(store, job.changes).filter(({ from }) =>
    plans.get(from)?.some(({ before, after }) => !sameContent(before, after)),
  );
  for (const { from, to } of moves) {
    const [own = [], { onDisk, unsaved } = {}, back] = [byPath.get(to), found.get(to), plans.get(from)?.at(-1)];
    if (job.changedLater?.has(to) && !sameContent(onDisk, own.at(-1)?.after)) {
      plans.delete(to);
      reasons.set(to, "the agent changed or moved it later. Undo that first");
    } else if (reasons.has(to) && onDisk && back?.after) {
      const merged = unsaved ? undefined : withLaterEdits(store, own, onDisk, back.after);
      if (!merged) {
        reasons.set(to, unsaved ? "it has unsaved changes. Save it first" : CONFLICT);
        continue;
      }
      back.after = merged;
      plans.set(to, [{ path: to, before: onDisk }]);
      reasons.delete(to);
    }
  }
  const left = [...reasons].map(([path, reason]) => ({ path, reason }));
  return { possible: [...plans.values()].flat(), finished, left, moves };
}
