// The checks that keep a merge or a removal from leaving work behind.
import { existsSync } from "node:fs";
import { SleepyError } from "#kernel/api";
import type { Git } from "#kernel/contracts/git";
import type { Worktree, WorktreeStatus } from "#kernel/contracts/worktrees";
import type { Range } from "./checkout.ts";
import { submodulesWithWork } from "./nested.ts";

const MAX_NAMES = 10;

const refusal = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "worktree.unsaved", problem, next });

export async function refuseUncommitted(git: Git, worktree: WorktreeStatus, except: string[]): Promise<void> {
  const { name, path, base } = worktree;
  const excepted = new Set(except);
  const unsaved = worktree.unsaved.filter((each) => !excepted.has(each));
  const submodules = existsSync(path) ? await submodulesWithWork(git, path, base) : [];
  const nested = [...submodules, ...unsaved.filter((each) => each.endsWith("/"))];
  if (nested.length)
    throw refusal(
      `${name} has work in nested repositories, which cannot be committed to its branch: ${nested.join(", ")}.`,
      `In ${path}, commit and push that work, move it away or delete it.`,
    );
  if (unsaved.length)
    throw refusal(
      `${name} has uncommitted changes: ${unsaved.slice(0, MAX_NAMES).join(", ")}${unsaved.length > MAX_NAMES ? " and more" : ""}.`,
      `Pass a commit message to the merge, or commit or discard the changes in ${path}.`,
    );
}

export function refuseOtherWork({ name, path }: Worktree, other: string[]): void {
  if (other.length)
    throw refusal(
      `${name} has work that is not on its branch: ${other.join(", ")}.`,
      `Use git in ${path} to add that work to the branch, or to delete it.`,
    );
}

export async function refuseLooseCommits(git: Git, { name, path }: Worktree, { base, tip }: Range): Promise<void> {
  const kept = ["--branches", "--tags", "--remotes", "HEAD", base];
  if ((await git.run(["rev-list", "-1", "--ignore-missing", tip, "--not", ...kept])).text)
    throw refusal(
      `${name} has commits that are not on any branch.`,
      `Merge the worktree, or create a branch in ${path}.`,
    );
}
