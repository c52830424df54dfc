// A submodule in a worktree keeps its commits in that worktree's git folder, so they go when the worktree does.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "#kernel/contracts/git";

export const STATUS = [
  "status",
  "--porcelain",
  "-z",
  "--no-renames",
  "--untracked-files=all",
  "--ignore-submodules=dirty",
];

/** The submodules of `cwd` that are checked out. */
export async function submodulesIn(git: Git, cwd: string): Promise<string[]> {
  return (await git.read(["ls-files", "-z", "--stage"], { cwd })).fields
    .filter((entry) => entry.startsWith("160000 "))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1))
    .filter((path) => existsSync(join(cwd, path, ".git")));
}

/** The submodules that have changes, or commits that exist nowhere else. */
export async function submodulesWithWork(git: Git, cwd: string, base: string): Promise<string[]> {
  const ask = async (folder: string, ...args: string[]): Promise<string> =>
    (await git.read(args, { cwd: folder, accept: args.includes("--verify") ? [1] : [] })).text;
  const found: string[] = [];
  for (const path of await submodulesIn(git, cwd)) {
    const folder = join(cwd, path);
    const pinned = await ask(cwd, "rev-parse", "--quiet", "--verify", `${base}:${path}`);
    const elsewhere = ["--remotes", ...(pinned ? [pinned] : [])];
    const hasWork =
      (await ask(folder, ...STATUS)) ||
      (await ask(
        folder,
        "rev-list",
        "-1",
        "--ignore-missing",
        "HEAD",
        "--branches",
        "refs/stash",
        "--not",
        ...elsewhere,
      ));
    const inner = hasWork ? [] : await submodulesWithWork(git, folder, pinned || "HEAD");
    found.push(...(hasWork ? [path] : inner.map((each) => `${path}/${each}`)));
  }
  return found;
}
