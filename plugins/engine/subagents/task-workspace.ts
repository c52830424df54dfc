import { codeOf, SleepyError } from "#kernel/api";
import { COMMIT_MESSAGES } from "#kernel/contracts/commit-messages";
import type { EventData } from "#kernel/contracts/events";
import { HOST, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { pathLabel } from "#kernel/contracts/moves";
import type { Run } from "#kernel/contracts/runs";
import { type Worktree, WORKTREES, type Worktrees } from "#kernel/contracts/worktrees";
import type { Task } from "./task.ts";

const MAX_NAMES = 20;

type Checkout = EventData["subagent"]["worktree"];

/** Where a subagent works: in its parent's workspace, or in a worktree of its own. */
export interface TaskWorkspace {
  workspace: Workspace;
  worktree?: Checkout;
  /** The worktree has just been made. */
  isNew?: boolean;
  /** Saves the work, and says where the parent finds it. */
  finish(): Promise<string | undefined>;
  close(): Promise<void>;
}

const randomSuffix = (): string => Math.random().toString(36).slice(2, 8);

async function ifKept(name: string, worktrees: Worktrees): Promise<Worktree | undefined> {
  return worktrees.get(name).catch((error: unknown) => {
    if (codeOf(error) !== "usage.no-worktree") throw error;
    return undefined;
  });
}

export async function openTaskWorkspace(
  { agent, prompt, isolated }: Task,
  run: Run,
  earlier: Checkout,
): Promise<TaskWorkspace> {
  const { scope } = run;
  const own = await scope.get(WORKSPACE);
  if (!isolated) return { workspace: own, finish: async () => undefined, close: async () => undefined };
  const worktrees = await scope.get(WORKTREES);
  if (!(await worktrees.available()))
    throw new SleepyError({
      code: "subagents.no-worktree",
      problem: "A worktree needs a git repository with at least one commit.",
      next: "Start the task without a worktree.",
    });
  const kept = earlier && (await ifKept(earlier.name, worktrees));
  // A thread belongs to its folder, so a removed worktree is made again under its name. Its branch may still exist.
  const name = earlier?.name ?? `${agent.name.replace(/[^a-z\d]+/gi, "") || "agent"}-${randomSuffix()}`;
  const newBranch = earlier && `sleepycode/${name}-${randomSuffix()}`;
  const { path, folder, branch } = kept ?? (await worktrees.create(name, { isolated: true, branch: newBranch }));
  const workspace = await (
    await scope.get(HOST)
  ).openWorkspace(folder, { configFrom: own.configRoot, flags: own.flags });
  return {
    workspace,
    worktree: { name, folder },
    isNew: !kept,
    close: async () => workspace.dispose(),
    async finish() {
      // Its shells and servers could still write there, and Windows will not remove a folder that one is in.
      await workspace.dispose();
      await worktrees.commitAll(name, async (diff) => {
        const draft = await (await scope.find(COMMIT_MESSAGES))?.draft({ diff, prompts: [prompt] }, run);
        // The name keeps the commit apart from that of an earlier subagent with the same work.
        return `${draft?.message ?? name}\n\nSubagent: ${name}`;
      });
      const { files } = await worktrees.diff(name);
      const { ignored = [], other = [] } = (await worktrees.offBranch?.(name)) ?? {};
      const offBranch = [...other, ...ignored];
      const places = [
        files.length &&
          `The changes are committed in the worktree "${name}", on the branch ${branch}: ${files.map(pathLabel).join(", ")}.`,
        offBranch.length &&
          `A merge does not include ignored files or other git state. These are in ${path}: ${offBranch.slice(0, MAX_NAMES).join(", ")}${offBranch.length > MAX_NAMES ? " and more" : ""}.`,
      ].filter(Boolean);
      if (places.length) return `The subagent's work is not in your folder. ${places.join(" ")}`;
      await worktrees.remove(name);
      return "The subagent made no changes.";
    },
  };
}
