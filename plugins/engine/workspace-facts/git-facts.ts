import { PATHS } from "#kernel/contracts/files";
import { GIT, type GitOptions, type GitOutput } from "#kernel/contracts/git";
import type { Run } from "#kernel/contracts/runs";
import { listing } from "./listing.ts";

const MAX_FILES = 20;
/** The first request does not wait long for a very large repository. */
const TIME_LIMIT_MS = 1500;

/** Undefined outside a repository, without git, and at the time limit. */
async function askGit(
  how: "run" | "read",
  args: string[],
  { scope, signal }: Run,
  settings?: GitOptions["settings"],
): Promise<GitOutput | undefined> {
  const limited = AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_MS)]);
  try {
    return await (await scope.find(GIT))?.[how](args, { signal: limited, settings });
  } catch {
    return undefined;
  }
}

const describeBranch = (name: string | undefined): string =>
  name && name !== "HEAD" ? `Git branch: ${name}` : "Git branch: none (detached HEAD)";

export async function branchLine(run: Run): Promise<string | undefined> {
  const branch = await askGit("run", ["branch", "--show-current"], run);
  return branch && describeBranch(branch.text);
}

export async function gitFacts(run: Run): Promise<string[]> {
  const options = ["--short", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all"];
  const [status, paths] = await Promise.all([
    askGit("read", ["status", ...options, "."], run, { "status.relativePaths": "true", "color.status": "false" }),
    run.scope.get(PATHS),
  ]);
  if (!status) return [(await branchLine(run)) ?? "No git repository was found here."];
  const [head = "", ...rows] = status.text.split("\n");
  const [, isNew, branch] = /^## (No commits yet on )?(\S+?)(?:\.\.\.| |$)/.exec(head) ?? [];
  const pathOf = (row: string): string => row.slice(3).replace(/^"|"$/g, "");
  // Git prints "./" when the whole workspace is an untracked folder.
  const open = new Set(["./", ...paths.openAmong(rows.map(pathOf).filter((path) => path !== "./"))]);
  const files = rows.filter((row) => open.has(pathOf(row))).map((row) => `${row.slice(0, 2).trim()} ${row.slice(3)}`);
  return [
    describeBranch(branch),
    ...(isNew ? ["The repository has no commits yet."] : []),
    `Uncommitted files before this message: ${listing(files, MAX_FILES) || "none"}`,
  ];
}
