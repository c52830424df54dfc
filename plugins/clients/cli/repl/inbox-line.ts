import type { Workspace } from "#kernel/contracts/kernel";
import { TASKS } from "#kernel/contracts/tasks";

/** Undefined when the inbox is empty. */
export async function inboxLine(workspace: Workspace): Promise<string | undefined> {
  const runs = (await (await workspace.find(TASKS))?.inbox()) ?? [];
  if (!runs.length) return undefined;
  const waiting = runs.filter(({ status }) => status === "waiting").length;
  const approvals = waiting ? ` (${waiting} waiting for approval)` : "";
  return `The task inbox has ${runs.length} ${runs.length === 1 ? "run" : "runs"}${approvals}. To review: /tasks inbox`;
}
