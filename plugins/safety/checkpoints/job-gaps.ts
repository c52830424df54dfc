import type { Selection } from "#kernel/contracts/changes";
import type { ChangeLog } from "./change-log.ts";
import { select } from "./selection.ts";

/** Warns of the background jobs that ran in the selected turns. By default, those include the later turns without changes. */
export function jobGap(changeLog: ChangeLog, selection: Selection): string | undefined {
  if (selection.path !== undefined) return undefined;
  const { turn, steps, entries } = select(changeLog, selection);
  const isDefault = selection.turn === undefined && selection.step === undefined;
  const first = selection.turn === "all" || (isDefault && !entries.length) ? 1 : (turn ?? steps[0]?.turn ?? 1);
  const last = selection.turn === "all" || isDefault || selection.onward ? Infinity : first;
  const ids = [...changeLog.jobs].flatMap(([id, job]) => (job.first <= last && job.last >= first ? id : []));
  if (!ids.length) return undefined;
  const jobs = ids.length > 1 ? `jobs ${ids.join(", ")}` : `job ${ids.join()}`;
  return `Files that ${jobs} changed in the background are not recorded. To see all changes, run "git status".`;
}
