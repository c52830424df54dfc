import type { GitDiff } from "./git.ts";
import type { ErrorRecord } from "./problems.ts";
import type { Token } from "./tokens.ts";

export interface Worktree {
  name: string;
  /** The checkout. */
  path: string;
  /** The workspace's counterpart in it. Open it with `host.openWorkspace(folder, { configFrom: workspace.configRoot })`. */
  folder: string;
  branch: string;
  /** The commit that it started from. */
  base: string;
  /** It has refs, stash, configuration and hooks of its own. Only its branch reaches the workspace's repository. */
  isolated?: boolean;
}

export interface WorktreeStatus extends Worktree {
  /** Files with uncommitted changes. */
  unsaved: string[];
  /** Its commits that the workspace's HEAD lacks. */
  ahead: number;
  /** Git no longer knows its folder. `list` shows it, and all else fails with `worktree.orphaned`. */
  orphaned?: boolean;
  /** Why `list` could not read it. Only its name and folders are then known. */
  error?: ErrorRecord;
}

export interface UncommittedFiles {
  all: string[];
  /** The files in `all` that git does not track. */
  untracked: string[];
}

export interface WorktreeDiff {
  files: GitDiff["files"];
  /** A unified diff, without protected files. */
  patch: string;
  /** The commit that it ends at. */
  commit?: string;
}

export interface PreviewedFile {
  /** From the top of the repository. */
  path: string;
  movedFrom?: string;
  /** Undefined when the file is new. */
  before?: Buffer;
  /** Undefined when the file is deleted. */
  after?: Buffer;
  /** Why both are empty. */
  withheld?: "protected" | "large";
}

export interface ComparedFiles {
  /** The folder of the user's that the paths start from. */
  root: string;
  files: PreviewedFile[];
  /** The number of further files, which are not listed. */
  more: number;
}

/** What `commitAll` and then `merge` would do to the workspace's branch as it is now. */
export interface MergePreview extends Omit<ComparedFiles, "root"> {
  /** Why the merge would fail. If it has no result, as after a conflict, `files` are the worktree's changes since its base. */
  refusal?: ErrorRecord;
}

/** Work that is not on a worktree's branch. */
export interface OffBranchWork {
  /** Files that git ignores, from the top of the repository. Packages and caches are left out. */
  ignored: string[];
  /** In words, such as "stashed changes" or "the branch fix". */
  other: string[];
}

/** Is called only if there is something to commit, with what that is. */
export type MessageWriter = (diff: GitDiff) => Promise<string>;

/** The command that installs what a lockfile lists, and the lockfile's folder. */
export interface Install {
  command: string;
  cwd: string;
}

/** Checkouts of the workspace's repository, each on its own branch, kept in the SleepyCode home folder. No git hook runs for any of this. */
export interface Worktrees {
  /** Whether the feature is on and the workspace is in a repository that has a commit. */
  available(): Promise<boolean>;
  /** A `name` has letters, digits, `.`, `_` and `-`. The branch is `sleepycode/NAME` and starts at HEAD, unless given. Unattended work should be `isolated`. */
  create(name: string, options?: { branch?: string; from?: string; isolated?: boolean }): Promise<Worktree>;
  /** The install that a worktree made now would need, with its folder in the workspace's own checkout. */
  plannedInstall?(): Promise<Install | undefined>;
  /** Gives a worktree its packages. An install runs the repository's code, so `run` decides whether and how. */
  installDependencies?(name: string, run: (install: Install) => Promise<void>): Promise<void>;
  list(): Promise<WorktreeStatus[]>;
  /** Fails with `usage.no-worktree`. */
  get(name: string): Promise<WorktreeStatus>;
  /** Parts of `get` and `offBranch`, which take less time than the whole. */
  locate?(name: string): Promise<Worktree>;
  unsaved?(name: string): Promise<string[]>;
  uncommitted?(name: string): Promise<UncommittedFiles>;
  ahead?(name: string): Promise<number>;
  ignored?(name: string): Promise<string[]>;
  /** Returns the new commit, or undefined when there was nothing to commit. New credential files and repositories are left out, as are `except`. */
  commitAll(name: string, message: string | MessageWriter, except?: string[]): Promise<string | undefined>;
  /** What it has committed since its base, with paths from the top of the repository. */
  diff(name: string): Promise<WorktreeDiff>;
  /** Both sides of the files in `diff`. */
  changedFiles?(name: string): Promise<ComparedFiles>;
  /** Changes nothing: no file, index, branch or object. */
  preview?(name: string): Promise<MergePreview>;
  offBranch?(name: string): Promise<OffBranchWork>;
  /**
   * Merges its branch into the workspace's. Fails with `worktree.unsaved`, `worktree.conflict`, `worktree.blocked` (the
   * workspace's own uncommitted work is in the way) or `worktree.other-base` (it would include more than `diff` shows),
   * and has then changed nothing. The files in `except` do not count as uncommitted.
   */
  merge(name: string, options?: { except?: string[] }): Promise<{ commits: number; files: string[] }>;
  /** Fails with `worktree.unsaved`. The branch is deleted too, unless it has unmerged commits. With `discard`, everything is deleted. */
  remove(name: string, options?: { discard?: boolean; except?: string[] }): Promise<{ branchKept: boolean }>;
}

export const WORKTREES: Token<Worktrees> = "worktrees";
