import { actionsOf, requestId } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import { storedOffers } from "#kernel/contracts/permission-rules";
import type { Action } from "#kernel/contracts/problems";
import type { Task, TaskRun } from "#kernel/contracts/tasks";
import { needsAttention } from "./inbox.ts";

export const ENABLE_ACTION: Action = { label: "Enable background tasks", command: ["tasks", "enable"] };

export const showAction = (id: string): Action => ({ label: "Show the run", command: ["tasks", "show", id] });

/** What the user can do with a run that is in the inbox. */
export function runActions(run: TaskRun): Action[] {
  if (!needsAttention(run)) return [];
  const { id, status, branch, approval, review, error } = run;
  const action = (label: string, subcommand: string, ...options: string[]): Action => ({
    label,
    command: ["tasks", subcommand, id, ...options],
  });
  // An old button must not answer a later request, which the user has not seen.
  const call = `--call=${approval && requestId(approval)}`;
  const remembering = storedOffers(approval ?? {}).map(({ text, option }) =>
    action(`Approve, and allow ${text}`, "approve", call, option),
  );
  return [
    ...actionsOf(error ?? {}).filter((fix) => !actsOnThread(fix)),
    ...(approval ? [action("Approve", "approve", call), ...remembering, action("Reject", "reject", call)] : []),
    ...(approval || status === "done" ? [] : [action("Continue", "continue")]),
    ...(branch ? [showAction(id)] : []),
    ...(branch && !review ? [action("Merge", "merge")] : []),
    action("Discard", "discard"),
  ];
}

/** With several runs to review, each gets one action, which leads to the others. */
export function listActions(runs: TaskRun[]): Action[] {
  const open = runs.filter(needsAttention);
  return open.flatMap((run) =>
    open.length === 1 ? runActions(run) : { ...showAction(run.id), label: `Show ${run.id}` },
  );
}

/** A task that its file turns off cannot be resumed by a command. */
export function resumeActions({ name, paused, enabled }: Task): Action[] {
  return paused && enabled !== false ? [{ label: `Resume ${name}`, command: ["tasks", "resume", name] }] : [];
}
