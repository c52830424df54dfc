import type { Workspace } from "#kernel/contracts/kernel";
import { IN_WORKER, type ListedRun, RUN_LIST } from "#kernel/contracts/run-list";
import type { Undo } from "#kernel/contracts/tokens";

/** Calls `listener` once each time that a worker's run of this folder, or of one of its checkouts, begins to wait. */
export async function watchWaitingWorkers(
  workspace: Workspace,
  listener: (run: ListedRun) => void,
  report: (error: unknown) => void,
): Promise<Undo | undefined> {
  const runs = await workspace.find(RUN_LIST);
  if (!runs) return undefined;
  const keyOf = ({ id, step }: ListedRun): string => `${id} ${step}`;
  let known = new Set<string>();
  const check = async (): Promise<void> => {
    const waiting = (await runs.list()).filter(
      ({ status, where, folder }) => status === "waiting" && where === IN_WORKER && folder === workspace.configRoot,
    );
    const fresh = waiting.filter((run) => !known.has(keyOf(run)));
    known = new Set(waiting.map(keyOf));
    fresh.forEach(listener);
  };
  check().catch(report);
  return runs.watch(() => void check().catch(report));
}
