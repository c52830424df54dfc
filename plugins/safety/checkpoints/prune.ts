import fs from "node:fs";
import { join } from "node:path";
import { ifPresent } from "#kernel/api";
import { entryAt, type Store } from "./store.ts";
import { readLines, watchFiles } from "./watch-files.ts";

const UNUSED_MS = 7 * 24 * 3600 * 1000;
const BLOCK_BYTES = 4096;

/** Deletes the least recently used copies, until the rest fit in `limit` with some room. */
export function prune(store: Store, limit: number): void {
  const workspaces = filesIn(join(store.folder, "workspaces"));
  for (const { path: own, used } of workspaces) {
    const isUnused = (time = 0): boolean => Date.now() - time > UNUSED_MS;
    for (const { path, alive } of watchFiles({ own }))
      if (!alive && isUnused(entryAt(path)?.mtimeMs)) fs.rmSync(path, { force: true });
    if (isUnused(used) && !watchFiles({ own }).length) fs.rmSync(own, { recursive: true, force: true });
  }

  const blobs = filesIn(store.blobs).sort((one, other) => one.used - other.used);
  let total = blobs.reduce((sum, { size }) => sum + size, 0);
  if (total <= limit) return;
  const needed = new Set(
    workspaces
      .flatMap(({ path }) => watchFiles({ own: path }))
      .flatMap(({ path }) => readLines(path))
      .flatMap((line) => ("look" in line ? line.look.files.map(({ version }) => version?.hash) : [])),
  );
  for (const { name, path, size } of blobs) {
    if (total <= limit * 0.8) break;
    if (needed.has(name)) continue;
    fs.rmSync(path, { recursive: true, force: true });
    total -= size;
  }
}

function filesIn(folder: string): { name: string; path: string; size: number; used: number }[] {
  return (ifPresent(() => fs.readdirSync(folder)) ?? []).flatMap((name) => {
    const path = join(folder, name);
    const stats = entryAt(path);
    return stats ? [{ name, path, size: Math.max(stats.size, BLOCK_BYTES), used: stats.mtimeMs }] : [];
  });
}
