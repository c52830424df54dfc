import { lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { SleepyError } from "#kernel/api";

const MAX_LINKS = 40;

/** Undefined for a path that cannot be read: the operation that follows will say why. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Joins without folding `..`, which after a link means the parent of its target. */
export function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : folder + sep + path;
}

/** Where a path leads, also when it or a link's target does not exist yet. `links` collects the links on the way. */
export function follow(path: string, links: string[] = []): string {
  let real: string | undefined;
  try {
    real = realpathSync.native(path);
    if (real === path) return real;
  } catch {
    // It is missing or dangles, so it is resolved step by step.
  }
  if (dirname(path) === path) return real ?? path;
  const folder = follow(dirname(path), links);
  const entry = join(folder, basename(path));
  if (!entryAt(entry)?.isSymbolicLink()) return real ?? entry;
  if (links.push(entry) > MAX_LINKS)
    throw new SleepyError({
      code: "path.link-loop",
      problem: `${entry} is part of a loop of symbolic links.`,
      next: "Use the path of a real file.",
    });
  return follow(from(folder, readlinkSync(entry)), links);
}
