import type { GitOptions, GitOutput } from "#kernel/contracts/git";
import type { UncommittedFiles } from "#kernel/contracts/worktrees";

/** The commits that a diff shows and a merge includes. */
export interface Range {
  base: string;
  tip: string;
}

/** Where a checkout's work is, for reading it in place. */
export interface Snapshot {
  range: Range;
  /** The parent of its next commit. */
  parent: string;
  /** The path of its index. */
  index: string;
  /** Its own folder of objects, if it has one. */
  objects?: string;
}

/** Gets the commit's parent and tree, and the environment in which the workspace's repository can read them. */
export type MessageFor = (parent: string, tree: string, env?: Record<string, string>) => Promise<string>;

/** What differs between a git worktree and an isolated clone. */
export interface Checkout {
  /** Its files exist, but its git folder does not. */
  isOrphaned(): boolean;
  /** Runs git on its files, with the configuration of the user's repository. */
  onFiles(args: string[], options?: GitOptions): Promise<GitOutput>;
  uncommitted(): Promise<UncommittedFiles>;
  /** The number of its commits that the workspace's HEAD lacks. */
  ahead(): Promise<number>;
  /** Afterwards the workspace's repository has these commits. It may move the branch, so hold the worktree's lock. */
  range(): Promise<Range>;
  /** Unlike `range`, it changes nothing. */
  snapshot(): Promise<Snapshot>;
  /** Runs `stage`, and commits the index if it has changes. */
  commit(message: MessageFor, stage: () => Promise<void>): Promise<string | undefined>;
  /** Describes the work in its git state that is not on its branch, and that removing it would delete. */
  otherWork(): Promise<string[]>;
  /** Whether the user has added commits of their own to its branch. */
  hasUserCommits(): Promise<boolean>;
  delete(): Promise<void>;
}
