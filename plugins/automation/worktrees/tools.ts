import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, Risk, Tool, ToolInputs } from "#kernel/contracts/tools";
import type { Worktrees } from "#kernel/contracts/worktrees";
import { counted, createdText, listing, merge, remove } from "./text.ts";
import { refuseIfRunning } from "./thread-checkout.ts";

type Names = "worktree_list" | "worktree_create" | "worktree_merge" | "worktree_remove";

function plan(title: string, risk: Risk, description: string, work: () => Promise<string>): Plan {
  return { title, effects: [{ kind: "other", risk, description }], execute: async () => ({ text: await work() }) };
}

export function toolsFor(worktrees: Worktrees): { [Name in Names]: Tool<ToolInputs[Name]> } {
  const whenIdle = async (name: string, { scope }: Run, work: () => Promise<{ text: string }>): Promise<string> => {
    await refuseIfRunning(await worktrees.get(name), await scope.get(WORKSPACE));
    return (await work()).text;
  };
  return {
    worktree_list: {
      prepare: () =>
        plan(
          "List worktrees",
          "R0",
          "Lists the worktrees. Nothing is changed.",
          async () => listing(await worktrees.list()).text,
        ),
    },
    worktree_create: {
      prepare: ({ name, from }) =>
        plan(`Create worktree ${name}`, "R3", "Creates a branch and checks it out in a new folder.", async () =>
          createdText(await worktrees.create(name, { from: from || undefined })),
        ),
    },
    worktree_merge: {
      async prepare({ name, message }, run) {
        const { branch, unsaved } = await worktrees.get(name);
        const first = message && unsaved.length ? `Commits ${counted(unsaved.length, "file")}, then merges` : "Merges";
        return plan(
          `Merge worktree ${name}`,
          "R4",
          `${first} ${branch} into your branch. SleepyCode cannot undo this.`,
          () => whenIdle(name, run, () => merge(worktrees, name, message)),
        );
      },
    },
    worktree_remove: {
      async prepare({ name }, run) {
        const { path } = await worktrees.get(name);
        return plan(`Remove worktree ${name}`, "R4", `Deletes ${path}, including any ignored files in it.`, () =>
          whenIdle(name, run, () => remove(worktrees, name)),
        );
      },
    },
  };
}
