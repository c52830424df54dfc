import { existsSync, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { ifPresent } from "./errors.ts";
import { matchesWildcard } from "./names.ts";

const MAX_DEPTH = 4;

function entriesOf(folder: string): string[] {
  return ifPresent(() => readdirSync(folder))?.sort() ?? [];
}

/** The paths under `folder` that match a pattern, as schemas/file-kind.schema.json describes patterns. */
export function expand(folder: string, pattern: string): string[] {
  return walk(folder, pattern.split("/"), 0);
}

function walk(folder: string, [step, ...rest]: string[], depth: number): string[] {
  if (step === undefined) return [folder];
  if (step === "**") {
    const here = walk(folder, rest, depth);
    // A match owns its folder: what lies below it is that match's own material.
    if ((here.length && depth > 0 && !rest[0]?.includes("*")) || depth === MAX_DEPTH) return here;
    const below = entriesOf(folder).filter((name) => !name.startsWith(".") && name !== "node_modules");
    return [...here, ...below.flatMap((name) => walk(folder + sep + name, [step, ...rest], depth + 1))];
  }
  if (rest.length && !step.includes("*")) return walk(join(folder, step), rest, depth);
  // Listing the folder is needed only to find the name in another letter case.
  if (!step.includes("*") && existsSync(folder + sep + step)) return [folder + sep + step];
  const names = entriesOf(folder).filter(
    (name) => matchesWildcard(name, step) && (step.startsWith(".") || !name.startsWith(".")),
  );
  return names.flatMap((name) => walk(folder + sep + name, rest, depth));
}

/** A file, or every file under a folder, links followed. */
export function filesUnder(path: string, skip: readonly string[] = []): string[] {
  const seen = new Set<string>();
  const visit = (entry: string): string[] => {
    const stats = statSync(entry, { throwIfNoEntry: false, bigint: true });
    if (!stats?.isDirectory()) return stats?.isFile() ? [entry] : [];
    const identity = `${stats.dev}:${stats.ino}`;
    if (seen.has(identity)) return [];
    seen.add(identity);
    return entriesOf(entry)
      .filter((name) => !skip.includes(name))
      .flatMap((name) => visit(join(entry, name)));
  };
  return visit(path);
}

/** Changes whenever the file does, without reading it. */
export function stampOf(path: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(path);
  return `${size}:${mtimeMs}:${ctimeMs}`;
}
