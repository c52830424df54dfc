// The operations and messages that the commands and the tools share.
import { fromParts } from "#kernel/api";
import type { Worktree, Worktrees, WorktreeStatus } from "#kernel/contracts/worktrees";

export const counted = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export function stateOf({ ahead, unsaved, orphaned, error }: WorktreeStatus): string {
  if (error) return [error.problem, error.next].filter(Boolean).join(" ");
  if (orphaned) return "no longer known to git";
  return `${counted(ahead, "commit")} to merge, ${counted(unsaved.length, "file")} with uncommitted changes`;
}

export function listing(all: WorktreeStatus[]): ReturnType<typeof fromParts> {
  const rows = all.map((each) => [each.name, each.branch, stateOf(each), each.folder]);
  return fromParts(rows.length ? { rows } : "There are no worktrees.");
}

export function createdText({ name, branch, folder }: Worktree): string {
  return `Created the worktree ${name} on the branch ${branch}, in ${folder}`;
}

export async function merge(
  worktrees: Worktrees,
  name: string,
  message: unknown,
): Promise<{ text: string; json: unknown }> {
  if (typeof message === "string" && message) await worktrees.commitAll(name, message);
  const json = await worktrees.merge(name);
  return {
    text: json.commits ? [`Merged ${name}:`, ...json.files].join("\n  ") : `${name} has nothing to merge.`,
    json,
  };
}

export async function remove(
  worktrees: Worktrees,
  name: string,
  options?: { discard: boolean },
): Promise<{ text: string; json: unknown }> {
  const { branch } = await worktrees.get(name);
  const json = await worktrees.remove(name, options);
  return {
    text: `Removed ${name}.${json.branchKept ? ` Its commits are not merged, so the branch ${branch} was kept.` : ""}`,
    json,
  };
}
