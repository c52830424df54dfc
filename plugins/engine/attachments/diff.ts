import { messageOf, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import { GIT } from "#kernel/contracts/git";
import type { Scope } from "#kernel/contracts/kernel";

const MAX_UNTRACKED = 300;

/** The working tree against HEAD, without protected files. */
export async function uncommittedDiff(scope: Scope, signal?: AbortSignal): Promise<string> {
  const [git, paths] = [await scope.get(GIT), await scope.get(PATHS)];
  const shows = (path: string): boolean => OPEN_CLASSES.includes(paths.classify(`./${path}`).class);
  try {
    const head = await git.read(["rev-parse", "--quiet", "--verify", "HEAD"], { signal, accept: [1] });
    // Before the first commit, all that is staged is new: the base is the empty tree.
    const base = head.status ? await git.read(["hash-object", "-t", "tree", "--stdin"], { signal, input: "" }) : head;
    const { patch } = await git.diff([base.text], { shows, signal });
    const { fields } = await git.read(["ls-files", "--others", "--exclude-standard", "-z"], { signal });
    const added = fields.filter(shows).slice(0, MAX_UNTRACKED);
    const parts = [patch, added.length && `Untracked files:\n${added.join("\n")}`];
    return parts.filter(Boolean).join("\n") || "There are no uncommitted changes.";
  } catch (cause) {
    throw new SleepyError({
      code: "usage.no-diff",
      problem: `The diff could not be attached: ${messageOf(cause).split("\n")[0]}`,
      next: "The folder must be a git repository.",
      cause,
    });
  }
}
