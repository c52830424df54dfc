import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, SleepyError } from "#kernel/api";
import type { Worktree } from "#kernel/contracts/worktrees";
import type { Range } from "./checkout.ts";
import { commitOf, identity, isAncestor, linesOf, type Runner, unfinishedIn } from "./queries.ts";
import type { Repository } from "./repository.ts";

const blocked = (why: string, next: string): SleepyError =>
  new SleepyError({ code: "worktree.blocked", problem: `Nothing was merged. ${why}`, next });

async function changedFiles(git: Runner, { top }: Repository, from: string, to: string): Promise<string[]> {
  return (await git.run(["diff-tree", "-r", "-z", "--name-only", from, to], { cwd: top })).fields;
}

/** The commits that git merges from. Refuses if a merge from there would include more than the diff of `range` shows. */
async function mergeBases(
  git: Runner,
  repository: Repository,
  { name }: Worktree,
  { base, tip }: Range,
): Promise<string[]> {
  const refusal = (why: string, next: string): SleepyError =>
    new SleepyError({
      code: "worktree.other-base",
      problem: `Nothing was merged, because the merge would include more than the diff of ${name} shows. ${why}`,
      next: `${next} To apply only the worktree's own commits, run "git cherry-pick ${base.slice(0, 12)}..${tip.slice(0, 12)}".`,
    });
  if (!(await isAncestor(git, base, "HEAD")))
    throw refusal(
      `The worktree starts from commit ${base.slice(0, 12)}, which is not in your current branch.`,
      "Switch to a branch that has this commit, and merge again.",
    );
  const bases = linesOf((await git.run(["merge-base", "--all", "HEAD", tip], { accept: [1] })).text);
  if (!bases.length) throw refusal("The worktree shares no history with your branch.", "Check its commits with git.");
  const shown = new Set(await changedFiles(git, repository, base, tip));
  for (const each of bases) {
    const hidden = (await changedFiles(git, repository, each, tip)).filter((path) => !shown.has(path));
    if (hidden.length)
      throw refusal(`The merge would also change ${hidden.join(", ")}.`, `To merge it anyway, run "git merge ${tip}".`);
  }
  return bases;
}

/** The merge is made in an empty folder with an index of its own, so a conflict never reaches the user's files. */
async function mergeCommit(
  git: Runner,
  { gitFolder, records }: Repository,
  { name, branch }: Worktree,
  { bases, ours, theirs }: { bases: string[]; ours: string; theirs: string },
): Promise<string> {
  const scratch = mkdtempSync(join(records.folder, ".merge-"));
  try {
    const cwd = join(scratch, "files");
    mkdirSync(cwd);
    const options = {
      cwd,
      env: { GIT_DIR: gitFolder, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(scratch, "index") },
      settings: { "core.sparseCheckout": "false", "core.splitIndex": "false" },
    };
    await git.run(["read-tree", ours], options);
    if ((await git.run(["merge-recursive", ...bases, "--", ours, theirs], { ...options, accept: [1] })).status) {
      const { fields } = await git.run(["diff-files", "-z", "--name-only", "--diff-filter=U"], options);
      throw new SleepyError({
        code: "worktree.conflict",
        problem: `Nothing was merged: ${name} conflicts with your branch in ${fields.join(", ")}.`,
        next: `Run "git merge ${branch}" to resolve the conflicts yourself.`,
      });
    }
    const tree = (await git.run(["write-tree"], options)).text;
    const commit = ["commit-tree", tree, "-p", ours, "-p", theirs, "-m", `Merge branch '${branch}'`];
    return (await git.run(commit, { env: await identity(git) })).text;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** The commit that the workspace's branch would move to. */
export async function mergedCommit(
  git: Runner,
  repository: Repository,
  worktree: Worktree,
  range: Range,
): Promise<string> {
  const unfinished = unfinishedIn(repository.gitFolder);
  if (unfinished) throw blocked(`You are in the middle of a ${unfinished}.`, "Finish or abort it first.");
  const [ours, theirs] = [await commitOf(git, "HEAD"), range.tip];
  const bases = await mergeBases(git, repository, worktree, range);
  return bases.includes(ours) ? theirs : mergeCommit(git, repository, worktree, { bases, ours, theirs });
}

/** Returns the files that changed, from the top of the repository. */
export async function mergeBack(
  git: Runner,
  repository: Repository,
  worktree: Worktree,
  range: Range,
): Promise<string[]> {
  const [ours, merged] = [await commitOf(git, "HEAD"), await mergedCommit(git, repository, worktree, range)];
  const flags = ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--quiet"];
  await git.run(["merge", ...flags, merged]).catch((error: unknown) => {
    throw codeOf(error) === "git.failed" ? blocked(messageOf(error), "Commit or move your own work first.") : error;
  });
  return changedFiles(git, repository, ours, merged);
}
