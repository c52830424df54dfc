import { mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { contentHash, holds, SleepyError } from "#kernel/api";
import type { Git } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";
import type { OpenRecords, WorktreeRecords } from "#kernel/contracts/worktree-records";

/** The workspace's repository. */
export interface Repository {
  top: string;
  /** The workspace's place in it. */
  prefix: string;
  gitFolder: string;
  /** The git folder that it shares with its worktrees. */
  commonFolder: string;
  /** The git folder whose configuration is the user's. It differs when the workspace is itself in an isolated clone. */
  userGitFolder: string;
  records: WorktreeRecords;
}

export const keyOf = (commonFolder: string): string => contentHash(commonFolder).slice(0, 12);

export async function repositoryOf(
  git: Git,
  { root, configRoot }: Workspace,
  home: string,
  openRecords: OpenRecords,
): Promise<Repository> {
  const query = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix", "HEAD"];
  const { status, text } = await git.run(query, { accept: [128] });
  if (status)
    throw new SleepyError({
      code: "worktree.no-repository",
      problem: "Worktrees need a git repository that has a commit.",
      next: 'Run "git init" and commit first.',
    });
  const [top = "", gitFolder = "", common = "", prefix = ""] = text.split("\n");
  const commonFolder = realpathSync.native(resolve(root, common));
  mkdirSync(home, { recursive: true });
  const worktrees = join(realpathSync.native(home), "worktrees");
  const userGitFolder = holds(worktrees, commonFolder)
    ? (await git.run(["rev-parse", "--absolute-git-dir"], { cwd: configRoot })).text
    : gitFolder;
  const records = openRecords(join(worktrees, keyOf(commonFolder)));
  return { top: resolve(top), prefix, gitFolder, commonFolder, userGitFolder, records };
}
