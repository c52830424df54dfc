import { lstatSync } from "node:fs";
import { join } from "node:path";
import { codeOf, ifPresent, messageOf, SleepyError } from "#kernel/api";
import type { Git } from "#kernel/contracts/git";
import type { WorktreeStatus } from "#kernel/contracts/worktrees";

/** A machine that runs tasks at night may have no git identity, and the work must still be saved. */
export async function identity(git: Git, cwd: string): Promise<Record<string, string>> {
  if (!(await git.run(["var", "GIT_COMMITTER_IDENT"], { cwd, accept: [128] })).status) return {};
  const [name, email] = ["SleepyCode", "sleepycode@localhost"];
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

/** The merge is tried in the worktree, which is clean, so a conflict never reaches the user's files. */
async function mergeCommit(
  git: Git,
  { name, branch, path: cwd }: WorktreeStatus,
  ours: string,
  theirs: string,
): Promise<string> {
  const env = await identity(git, cwd);
  try {
    const { status } = await git.run(["merge", "--no-commit", "--no-ff", "--no-verify-signatures", ours], {
      cwd,
      env,
      accept: [1],
    });
    if (status) {
      const { fields } = await git.run(["diff", "-z", "--name-only", "--diff-filter=U"], { cwd });
      throw new SleepyError({
        code: "worktree.conflict",
        problem: `Nothing was merged: ${name} conflicts with your branch in ${fields.join(", ")}.`,
        next: `Run "git merge ${branch}" to resolve it by hand.`,
      });
    }
    const tree = (await git.run(["write-tree"], { cwd })).text;
    return (
      await git.run(["commit-tree", tree, "-p", ours, "-p", theirs, "-m", `Merge branch '${branch}'`], { cwd, env })
    ).text;
  } finally {
    await git.run(["merge", "--abort"], { cwd, accept: [128] });
  }
}

/** Gives the files that changed, from the top of the repository. */
export async function mergeBack(git: Git, worktree: WorktreeStatus, top: string): Promise<string[]> {
  const [ours, theirs] = [
    (await git.run(["rev-parse", "HEAD"])).text,
    (await git.run(["rev-parse", "HEAD"], { cwd: worktree.path })).text,
  ];
  const hasMoved = (await git.run(["merge-base", "--is-ancestor", ours, theirs], { accept: [1] })).status;
  const merged = hasMoved ? await mergeCommit(git, worktree, ours, theirs) : theirs;
  const changed = async (...filter: string[]): Promise<string[]> =>
    (await git.run(["diff-tree", "-r", "-z", "--name-only", ...filter, ours, merged], { cwd: top })).fields;
  const blocked = (why: string): SleepyError =>
    new SleepyError({
      code: "worktree.blocked",
      problem: `Nothing was merged. ${why}`,
      next: "Commit or move your own work first.",
    });
  // Git would overwrite them without a word if they are ignored.
  const inTheWay = (await changed("--diff-filter=A")).filter((path) =>
    ifPresent(() => lstatSync(join(top, path)))?.isFile(),
  );
  if (inTheWay.length) throw blocked(`It would overwrite your files: ${inTheWay.join(", ")}.`);
  await git.run(["merge", "--ff-only", "--no-squash", "--no-autostash", "--quiet", merged]).catch((error: unknown) => {
    throw codeOf(error) === "git.failed" ? blocked(messageOf(error)) : error;
  });
  return changed();
}
