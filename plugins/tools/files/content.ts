// How the tools reach a file's content: always through the run's FILES service, which a plugin may replace.
import { readdirSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { ifPresent, nearest, SleepyError } from "#kernel/api";
import { FILES, OPEN_CLASSES, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import type { FileDelete, FileWrite, Plan, ToolResult } from "#kernel/contracts/tools";
import { notAFile, statOf } from "./disk.ts";
import { changedMeanwhile } from "./workspace-files.ts";

export async function contentOf({ absolute, relative }: ResolvedPath, scope: Scope): Promise<Buffer | undefined> {
  const stats = statOf(absolute);
  if (stats && !stats.isFile()) throw notAFile(relative, stats);
  const limit = scope.settings.get("maxReadBytes");
  if (stats && stats.size > limit)
    throw new SleepyError({
      code: "file.too-large",
      problem: `${relative} is ${stats.size} bytes, and file tools open at most ${limit} bytes (the maxReadBytes setting).`,
      next: "Use search_text or run_command on it.",
    });
  return (await scope.get(FILES)).read(absolute);
}

export function notFound({ absolute, relative }: ResolvedPath, paths: Paths): SleepyError {
  const folder = dirname(absolute);
  const similar = nearest(basename(absolute), ifPresent(() => readdirSync(folder)) ?? []);
  const isOpen = similar && OPEN_CLASSES.includes(paths.classify(join(folder, similar), { keepLink: true }).class);
  return new SleepyError({
    code: "file.not-found",
    problem: `${relative} does not exist.`,
    next: isOpen ? `Did you mean ${posix.join(posix.dirname(relative), similar)}?` : "Look for it with search_files.",
  });
}

export function changePlan(title: string, change: FileWrite | FileDelete, result: ToolResult, paths: Paths): Plan {
  return {
    title,
    effects: [change],
    async execute({ run }) {
      // While approval was pending, a folder on the way may have become a link to somewhere else.
      const { absolute, relative } = paths.admit(change.path, { keepLink: change.kind === "file.delete" });
      if (absolute !== change.path) throw changedMeanwhile(relative);
      await (await run.scope.get(FILES)).apply(change);
      return result;
    },
  };
}
