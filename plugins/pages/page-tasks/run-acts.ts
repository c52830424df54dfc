import type { PageAct } from "#kernel/contracts/pages";
import { TASKS, type Tasks } from "#kernel/contracts/tasks";
import type { Decision } from "#kernel/contracts/tools";
import { confirmed, withProgress } from "./calls.ts";

const titleOf = (id: string): string => `Run "${id}"`;

async function carryOn(id: string, how: Parameters<Tasks["continue"]>[1], call: PageAct): Promise<void> {
  const tasks = await call.workspace.get(TASKS);
  await tasks.continue(id, { ...how, ...withProgress(`Continuing ${(await tasks.find(id)).name}`, call) });
  await call.client.closeChanges?.(titleOf(id));
}

export function decide(
  { id, request, decision }: { id: string; request: string; decision: Decision },
  call: PageAct,
): Promise<void> {
  return carryOn(id, { callId: request, decision }, call);
}

export function continueRun({ id, prompt }: { id: string; prompt?: string }, call: PageAct): Promise<void> {
  return carryOn(id, { prompt }, call);
}

export async function stopRun(id: string, { workspace }: PageAct): Promise<void> {
  (await workspace.get(TASKS)).stopperOf?.(id)?.();
}

/** `commit` is the one whose diff the page shows. */
export async function merge({ id, commit }: { id: string; commit?: string }, call: PageAct): Promise<void> {
  await call.perform(["tasks merge", id, ...(commit ? [`--commit=${commit}`] : [])]);
  await call.client.closeChanges?.(titleOf(id));
}

export async function discard(id: string, call: PageAct): Promise<boolean> {
  const isDone = await confirmed(["tasks discard", id], call);
  if (isDone) await call.client.closeChanges?.(titleOf(id));
  return isDone;
}

export async function showChanges(id: string, { workspace, client, notify }: PageAct): Promise<void> {
  const { root, files, more } = await (await workspace.get(TASKS)).changedFiles(id);
  if (!files.length) return notify("This run has no changes to show.");
  await client.showChanges?.(titleOf(id), root, files);
  if (more) notify(`The diff shows the first ${files.length} of ${files.length + more} files.`);
}

export const showThread = (thread: string, { client }: PageAct): Promise<void> => client.showThread(thread, "tab");
