// How the tools reach a file's content: always through the run's FILES service, which a plugin may replace.
import { SleepyError } from "#kernel/api";
import { FILES, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import type { FileDelete, FileWrite, Plan, ToolResult } from "#kernel/contracts/tools";
import { notAFile, statOf } from "./disk.ts";
import { changedMeanwhile } from "./workspace-files.ts";

export async function contentOf(
  { absolute, relative }: ResolvedPath,
  scope: Scope,
  limit = scope.settings.get("maxReadBytes"),
): Promise<Buffer | undefined> {
  const stats = statOf(absolute);
  if (stats && !stats.isFile()) throw notAFile(relative, stats);
  if (stats && stats.size > limit)
    throw new SleepyError({
      code: "file.too-large",
      problem: `${relative} is ${stats.size} bytes, and file tools open at most ${limit} bytes (the maxReadBytes setting).`,
      next: "Use search_text or run_command on it.",
    });
  return (await scope.get(FILES)).read(absolute);
}

/** While approval was pending, a folder on the way may have become a link to somewhere else. */
export function assertStillAt(path: string, paths: Paths, options: { keepLink: boolean }): void {
  const { absolute, relative } = paths.admit(path, options);
  if (absolute !== path) throw changedMeanwhile(relative);
}

export function changePlan(title: string, change: FileWrite | FileDelete, result: ToolResult, paths: Paths): Plan {
  return {
    title,
    effects: [change],
    async execute({ run }) {
      assertStillAt(change.path, paths, { keepLink: change.kind === "file.delete" });
      await (await run.scope.get(FILES)).apply(change);
      return result;
    },
  };
}
