import { actionsOf, effectText, requestId, spelledOut } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import type { ShownAction } from "#kernel/contracts/editor";
import type { PageRead } from "#kernel/contracts/pages";
import { storedOffers } from "#kernel/contracts/permission-rules";
import { type TaskRun, TASKS } from "#kernel/contracts/tasks";
import type { ApprovalRequest, Offer } from "#kernel/contracts/tools";
import type { WorktreeDiff } from "#kernel/contracts/worktrees";
import { type ListedRun, listedRun } from "./listed-run.ts";

export interface ShownRequest {
  /** An answer with this id is valid only for this very request. */
  id: string;
  title: string;
  reason: string;
  isQuestion: boolean;
  effects: { text: string; diff?: string }[];
  offers: Offer[];
}

export interface ShownRun extends Omit<TaskRun, "approval" | "task"> {
  request?: ShownRequest;
  checkCommand?: string;
  fixes: ShownAction[];
  canCompare: boolean;
  canContinue: boolean;
  canStop: boolean;
}

function shownRequest(request: ApprovalRequest): ShownRequest {
  const { title, question, reason, effects } = request;
  return {
    id: requestId(request),
    title: spelledOut(question ?? title),
    reason: spelledOut(reason),
    isQuestion: Boolean(question),
    effects: effects
      .map((effect) =>
        "diff" in effect
          ? { text: effectText({ ...effect, diff: "" }), diff: spelledOut(effect.diff) }
          : { text: effectText(effect) },
      )
      .filter(({ text }) => text),
    offers: storedOffers(request).map(({ id, text }) => ({ id, text: spelledOut(text) })),
  };
}

export async function history(name: string, { workspace }: PageRead): Promise<ListedRun[]> {
  return (await (await workspace.get(TASKS)).history(name)).map(listedRun);
}

/** Undefined if there is no such run. */
export async function run(id: string, { workspace, client }: PageRead): Promise<ShownRun | undefined> {
  const tasks = await workspace.get(TASKS);
  const found = (await tasks.history()).find((each) => each.id === id);
  if (!found) return undefined;
  const { approval, task, ...rest } = found;
  return {
    ...rest,
    request: approval && shownRequest(approval),
    checkCommand: task?.check,
    fixes: client.shownActions({ actions: actionsOf(found.error ?? {}).filter((fix) => !actsOnThread(fix)) }),
    canCompare: client.showChanges !== undefined,
    canContinue: Boolean(task),
    canStop: tasks.stopperOf?.(id) !== undefined,
  };
}

/** `version` only tells the page when to read again, because a diff is too slow to poll. */
export async function diff({ id }: { id: string; version: unknown }, { workspace }: PageRead): Promise<WorktreeDiff> {
  return (await workspace.get(TASKS)).diff(id);
}
