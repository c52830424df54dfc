import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { SleepyError } from "#kernel/api";

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** Given a bare name, Windows looks in the working folder first, and would run a repository's own git.exe without approval. */
export function findGit(env: NodeJS.ProcessEnv): string {
  const folders =
    env.PATH ?? Object.entries(env).find(([name]) => name.toUpperCase() === "PATH")?.[1] ?? "/usr/bin:/bin";
  const found = folders
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter(isAbsolute)
    .map((folder) => join(folder, process.platform === "win32" ? "git.exe" : "git"))
    .find(isFile);
  if (found) return found;
  throw new SleepyError({
    code: "git.missing",
    problem: "git is not installed, or not on the PATH.",
    next: "Install git, then try again.",
  });
}
