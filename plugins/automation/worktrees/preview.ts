// A dry run of a merge. Its index and its objects are in a scratch folder, so neither the worktree nor the repository changes.
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { codeOf, ifPresent, recordOf } from "#kernel/api";
import type { Git, GitOptions } from "#kernel/contracts/git";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { MergePreview, Worktree } from "#kernel/contracts/worktrees";
import type { Checkout, Snapshot } from "./checkout.ts";
import { mergedCommit } from "./merge.ts";
import { filesBetween } from "./preview-files.ts";
import { commitOf, identity, isAncestor, type Runner } from "./queries.ts";
import { refuseUncommitted } from "./refusals.ts";
import type { Repository } from "./repository.ts";

export interface PreviewJob {
  git: Git;
  repository: Repository;
  worktree: Worktree;
  checkout: Checkout;
  /** Stages what a commit would, and returns the files that it leaves out. */
  stage: (onFiles: Checkout["onFiles"]) => Promise<string[]>;
  shows: (path: string) => boolean;
}

type Environment = Record<string, string>;

const using = (env: Environment, options?: GitOptions): GitOptions => ({
  ...options,
  env: { ...options?.env, ...env },
});

/** The commit that Merge would make of the uncommitted work, or else the last one. */
async function withUncommitted(
  { git, worktree, checkout, stage }: PreviewJob,
  { range, parent, index }: Snapshot,
  env: Environment & { GIT_INDEX_FILE: string },
): Promise<{ tip: string; left: string[] }> {
  if (!existsSync(worktree.path)) return { tip: range.tip, left: [] };
  // Git compares the index's time with each file's.
  ifPresent(() => cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true }));
  const settings = { "core.splitIndex": "false" };
  const onFiles: Checkout["onFiles"] = (args, options) => checkout.onFiles(args, { ...using(env, options), settings });
  const left = await stage(onFiles);
  if (!(await onFiles(["diff-index", "--cached", "--quiet", parent, "--"], { accept: [1] })).status)
    return { tip: range.tip, left };
  const tree = (await onFiles(["write-tree"])).text;
  const commit = ["commit-tree", "--no-gpg-sign", "-p", parent, "-m", "Preview", tree];
  return { tip: (await onFiles(commit, { env: await identity(git) })).text, left };
}

async function previewIn(scratch: string, job: PreviewJob): Promise<MergePreview> {
  const { repository, worktree, checkout, shows } = job;
  const snapshot = await checkout.snapshot();
  const stores = [join(repository.commonFolder, "objects"), ...(snapshot.objects ? [snapshot.objects] : [])];
  const env = {
    GIT_OBJECT_DIRECTORY: join(scratch, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: stores.map((path) => JSON.stringify(path)).join(delimiter),
  };
  mkdirSync(env.GIT_OBJECT_DIRECTORY);
  const git: Runner = { run: (args, options) => job.git.run(args, using(env, options)) };
  const { tip, left } = await withUncommitted(job, snapshot, { ...env, GIT_INDEX_FILE: join(scratch, "index") });
  let refusal: ErrorRecord | undefined;
  const noteRefusal = (error: unknown): undefined => {
    if (!codeOf(error)?.startsWith("worktree.")) throw error;
    refusal ??= recordOf(error);
  };
  await refuseUncommitted(job.git, { ...worktree, unsaved: left, ahead: 0 }, []).catch(noteRefusal);
  const head = await commitOf(git, "HEAD");
  if (await isAncestor(git, tip, head)) return { files: [], more: 0, refusal };
  const { base } = snapshot.range;
  const merged = await mergedCommit(git, repository, worktree, { base, tip }).catch(noteRefusal);
  const ends = merged ? [head, merged] : [base, tip];
  return { ...(await filesBetween(git, ends, { cwd: repository.top, shows })), refusal };
}

export async function previewMerge(job: PreviewJob): Promise<MergePreview> {
  const scratch = mkdtempSync(join(job.repository.records.folder, ".preview-"));
  return previewIn(scratch, job).finally(() => rmSync(scratch, { recursive: true, force: true }));
}
