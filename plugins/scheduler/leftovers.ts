// What a task's own commands leave in its worktree is not the agent's work, and stays off the branch.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GIT } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";

async function untrackedIn(cwd: string, workspace: Workspace, ...flags: string[]): Promise<string[]> {
  const git = await workspace.get(GIT);
  return (await git.read(["ls-files", "-z", "--others", "--exclude-standard", ...flags], { cwd })).fields;
}

/** A folder such as node_modules is still needed, so it is made to ignore itself. */
export async function hideNewFolders(folder: string, workspace: Workspace): Promise<void> {
  for (const path of await untrackedIn(folder, workspace, "--directory", "--no-empty-directory"))
    // A workspace with nothing committed is itself listed, and the agent's work goes there.
    if (path.endsWith("/") && path !== "./") writeFileSync(join(folder, path, ".gitignore"), "\n*\n", { flag: "a" });
}

/** Removes the files that `work` adds to a worktree, such as a test report. */
export async function leavingNoFiles<Result>(worktree: Workspace, work: () => Promise<Result>): Promise<Result> {
  const before = new Set(await untrackedIn(worktree.root, worktree));
  try {
    return await work();
  } finally {
    for (const path of await untrackedIn(worktree.root, worktree))
      if (!before.has(path)) rmSync(join(worktree.root, path), { recursive: true, force: true });
  }
}
