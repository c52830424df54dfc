import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import { HOST, type Scope, WORKSPACE } from "#kernel/contracts/kernel";

const MAX_BYTES = 64 * 1024 * 1024;
const MAX_FILES = 300;

/** The working tree against HEAD, without the files that are closed to the model. */
export async function uncommittedDiff(scope: Scope, signal?: AbortSignal): Promise<string> {
  const [{ root }, { env }, paths] = [await scope.get(WORKSPACE), await scope.get(HOST), await scope.get(PATHS)];
  const git = async (...args: string[]): Promise<string> => {
    const quiet = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"];
    return (await promisify(execFile)("git", [...quiet, ...args], { cwd: root, env, signal, maxBuffer: MAX_BYTES }))
      .stdout;
  };
  const open = (list: string): string[] =>
    list.split("\0").filter((path) => path && OPEN_CLASSES.includes(paths.classify(path).class));
  const diff = ["diff", "HEAD", "--relative", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv"];
  try {
    const changed = open(await git(...diff, "--name-only", "-z"));
    const added = open(await git("ls-files", "--others", "--exclude-standard", "-z"));
    const parts = [
      changed.length && (await git(...diff, "--", ...changed.slice(0, MAX_FILES))),
      changed.length > MAX_FILES && `[${changed.length - MAX_FILES} more files changed.]`,
      added.length && `Untracked files:\n${added.slice(0, MAX_FILES).join("\n")}`,
    ];
    return parts.filter(Boolean).join("\n") || "There are no uncommitted changes.";
  } catch (cause) {
    throw new SleepyError({
      code: "usage.no-diff",
      problem: `The diff could not be attached: ${messageOf(cause).trim().split("\n")[1] ?? messageOf(cause)}`,
      next: "It needs a git repository with a commit.",
      cause,
    });
  }
}
