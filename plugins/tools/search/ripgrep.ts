import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { messageOf, SleepyError } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";

const MAX_ERROR_CHARS = 2000;
const ERROR_STATUS = 2;
// Messages about single files are off, because they would reveal protected ones.
const ALWAYS = ["--no-config", "--hidden", "--null", "--no-messages", "--no-ignore-messages", "--iglob=!.git"];

export interface Query {
  args: string[];
  /** An absolute file or folder. */
  target: string;
  separator: "\0" | "\n";
  env: Host["env"];
  signal: AbortSignal;
}

function program(): string {
  try {
    // The package's own module would say the same, but at the cost of starting Node's ES module loader.
    const { platform, arch } = process;
    const beside = createRequire(createRequire(import.meta.url).resolve("@vscode/ripgrep"));
    return beside.resolve(`@vscode/ripgrep-${platform}-${arch}/bin/rg${platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    throw new SleepyError({
      code: "search.no-ripgrep",
      problem: `ripgrep is missing from this installation: ${messageOf(cause)}`,
      next: "Reinstall SleepyCode with its optional dependencies. Until then, search with run_command.",
      cause,
    });
  }
}

function inRepository(path: string): boolean {
  return existsSync(join(path, ".git")) || (dirname(path) !== path && inRepository(dirname(path)));
}

function failure(errors: string, status: number | null, signal: string | null): SleepyError {
  const said = errors.replace(/^rg: /, "").trim();
  const ending = signal ? `ripgrep was stopped by ${signal}.` : `ripgrep ended with exit code ${status}.`;
  return new SleepyError({
    code: "search.failed",
    problem: `The search failed: ${said || ending}`,
    next:
      said && status === ERROR_STATUS
        ? "\nThe pattern is a regex, matched within one line; put \\ before any of ()[]{}.*+?|^$ that is meant literally."
        : "Search with run_command instead.",
  });
}

/**
 * Feeds ripgrep's records to `take` as they come, and stops it as soon as `take` returns false. The search is not
 * complete if some file or folder could not be read.
 */
export async function ripgrep(
  { args, target, separator, env, signal }: Query,
  take: (record: string) => boolean,
): Promise<{ isComplete: boolean }> {
  // Inside a repository this flag would also apply the .gitignore files above it.
  const ignoring = inRepository(target) ? [] : ["--no-require-git"];
  const child = spawn(program(), [...ALWAYS, ...ignoring, ...args, "--", target], {
    env,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let [pending, errors, wanted] = ["", "", true];
  child.stderr.setEncoding("utf8").on("data", (text: string) => (errors = (errors + text).slice(0, MAX_ERROR_CHARS)));
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const records = (pending + text).split(separator);
    pending = records.pop() ?? "";
    try {
      wanted &&= records.every(take);
    } catch (error) {
      wanted = false;
      child.emit("error", error);
    }
    if (!wanted) child.kill();
  });
  const [status, stoppedBy] = (await once(child, "close")) as [number | null, string | null];
  if (!wanted || status === 0 || status === 1) return { isComplete: true };
  if (status === ERROR_STATUS && !errors) return { isComplete: false };
  throw failure(errors, status, stoppedBy);
}
