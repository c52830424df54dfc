import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Git, GitOptions } from "#kernel/contracts/git";

export type Runner = Pick<Git, "run">;

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

/** Empty when there is no such commit. */
export async function commitOf(git: Runner, name: string, options?: GitOptions): Promise<string> {
  const query = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`];
  return (await git.run(query, { ...options, accept: [1] })).text;
}

export async function isAncestor(git: Runner, older: string, newer: string): Promise<boolean> {
  return !(await git.run(["merge-base", "--is-ancestor", older, newer], { accept: [1, 128] })).status;
}

export async function countAhead(git: Runner, tip: string, env?: GitOptions["env"]): Promise<number> {
  return Number((await git.run(["rev-list", "--count", "--ignore-missing", tip, "^HEAD"], { env })).text);
}

/** The git command that has stopped halfway, if any. */
export function unfinishedIn(gitFolder: string): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitFolder, file)))?.[1];
}

/** A machine that runs tasks at night may have no git identity, and the work must still be saved. */
export async function identity(git: Runner, options?: GitOptions): Promise<Record<string, string>> {
  if (!(await git.run(["var", "GIT_COMMITTER_IDENT"], { ...options, accept: [128] })).status) return {};
  const [name, email] = ["SleepyCode", "sleepycode@localhost"];
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}
