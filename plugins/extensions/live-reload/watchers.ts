import { type FSWatcher, readdirSync, statSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";

const MAX_DEPTH = 4;
const SKIPPED = new Set([".git", "node_modules"]);

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * Watches files and folders that may not exist yet. Folders are watched one by one, because Node 20's recursive
 * watch on Linux loses a file once an editor has replaced it. Call it again after each change.
 */
export function watchPaths(paths: string[], onChange: () => void): FSWatcher[] {
  /** For each folder, the names that matter in it; all of them where there is no set. */
  const folders = new Map<string, Set<string> | undefined>();
  const addTree = (folder: string, depth: number): void => {
    folders.set(folder, undefined);
    if (depth === MAX_DEPTH) return;
    for (const name of readdirSync(folder))
      if (!SKIPPED.has(name) && isFolder(join(folder, name))) addTree(join(folder, name), depth + 1);
  };
  for (const path of paths) {
    let entry = path;
    while (!isFolder(dirname(entry)) && entry !== dirname(entry)) entry = dirname(entry);
    if (!folders.has(dirname(entry))) folders.set(dirname(entry), new Set());
    folders.get(dirname(entry))?.add(basename(entry).toLowerCase());
    try {
      if (isFolder(path)) addTree(path, 0);
    } catch {
      // It is being removed, which its parent's watcher reports, or is unreadable, which loading reports.
    }
  }
  return [...folders].flatMap(([folder, names]) => {
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        if (!names || !name || names.has(name.toLowerCase()) || name === basename(folder)) onChange();
      });
      return [watcher.on("error", onChange)];
    } catch {
      return [];
    }
  });
}
