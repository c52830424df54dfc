import { formatProblem, SleepyError } from "../util/errors.ts";
import { layerOf, type SavedIn } from "./setting-sources.ts";
import type { Settings } from "./settings.ts";

/** A list with a mistake reads as empty, so saving over it would lose all its entries. */
export function requireReadableFile(where: SavedIn, settings: Settings): void {
  const file = layerOf(where, settings)?.path;
  const problem = settings.problems.find(({ severity, path }) => severity === "error" && path === file);
  if (problem)
    throw new SleepyError({
      code: "config.setting-not-saved",
      problem: `The change was not saved. ${formatProblem(problem)}`,
      next: "Fix the file first.",
    });
}
