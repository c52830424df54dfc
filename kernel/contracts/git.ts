import type { Token } from "./tokens.ts";

export interface GitOptions {
  /** The workspace root by default. */
  cwd?: string;
  env?: Record<string, string>;
  /** Git settings for this command only. */
  settings?: Record<string, string>;
  input?: string | Buffer;
  signal?: AbortSignal;
  /** Exit statuses other than 0 that do not mean failure. */
  accept?: number[];
  /** Lets the repository's hooks run. */
  hooks?: boolean;
}

export interface GitOutput {
  status: number;
  bytes: Buffer;
  /** Without its last line break. */
  text: string;
  /** The output of a `-z` command. */
  fields: string[];
}

export interface GitDiffOptions {
  /** Picks the files whose content may be seen. */
  shows: (path: string) => boolean;
  /** A file or folder in `cwd`. */
  path?: string;
  /** The workspace root by default. */
  cwd?: string;
  /** For a diff of commits or of the index, such as another place for objects. */
  env?: Record<string, string>;
  signal?: AbortSignal;
}

export interface GitDiff {
  /** A move is one entry, under its new path. */
  files: { path: string; added: number; removed: number; movedFrom?: string }[];
  patch: string;
  /** The files that the patch leaves out. */
  withheld: string[];
  /** Those of `files` that are new, and those that are gone. Moves are in neither. */
  created?: string[];
  deleted?: string[];
}

/** Runs git for the product itself: no shell, pager, prompt or file monitor. Fails with `git.failed` or `git.missing`. */
export interface Git {
  /** The absolute path of git, from the PATH and never from the workspace. */
  program(): string;
  run(args: string[], options?: GitOptions): Promise<GitOutput>;
  /** As `run`, but takes no lock, fetches nothing, and runs no filter that the repository configures. */
  read(args: string[], options?: GitOptions): Promise<GitOutput>;
  /** Reads `git diff ARGS`. A move is shown as one, also if its new name is untracked or only one side is in `path`. */
  diff(args: string[], options: GitDiffOptions): Promise<GitDiff>;
  /** Reads `git status --short --branch`, with moves as in `diff`. */
  status(options: Omit<GitDiffOptions, "path" | "env">): Promise<string>;
}

/** Git sets these for its hooks. A command that inherits them works on that repository, whatever its folder. */
export const WITHOUT_GIT_LOCATION: Record<string, undefined> = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_PREFIX: undefined,
};

export const GIT: Token<Git> = "git";
