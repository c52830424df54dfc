import type { Token } from "./tokens.ts";

export interface WorktreeRecord {
  branch: string;
  base: string;
  /** The original folder. Its settings and trust apply to the worktree, however the worktree is opened. */
  configFrom: string;
  isolated?: boolean;
  /** For an isolated clone, the last commit that was fetched into its branch. */
  tip?: string;
}

/** The records of one repository's worktrees. */
export interface WorktreeRecords {
  /** The folder in the SleepyCode home folder that contains these worktrees. */
  readonly folder: string;
  names(): string[];
  read(name: string): WorktreeRecord;
  write(name: string, record: WorktreeRecord): Promise<void>;
  remove(name: string): void;
  /** The records of another repository. */
  sibling(key: string): WorktreeRecords;
}

/** Opens the records in a repository's folder under `worktrees` in the SleepyCode home folder. */
export type OpenRecords = (folder: string) => WorktreeRecords;

export const WORKTREE_RECORDS: Token<OpenRecords> = "worktree-records";
