import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, readText } from "#kernel/api";
import type { ProjectFolder } from "#kernel/contracts/profiles";

export function folderAt(absolute: string, root: string, shell: ProjectFolder["shell"]): ProjectFolder {
  const isTop = absolute === root || dirname(absolute) === absolute;
  return {
    absolute,
    shell,
    has: (name) => existsSync(join(absolute, name)),
    read: (name) => ifPresent(() => readText(join(absolute, name))) ?? "",
    parent: isTop ? undefined : folderAt(dirname(absolute), root, shell),
  };
}

/** The folder and those above it, nearest first. */
export function upward(folder: ProjectFolder | undefined): ProjectFolder[] {
  return folder ? [folder, ...upward(folder.parent)] : [];
}

/** The value of the first file found, in the nearest folder that has one. */
export function byFile(folder: ProjectFolder, values: Record<string, string>): string | undefined {
  return upward(folder).flatMap((each) => Object.entries(values).filter(([name]) => each.has(name)))[0]?.[1];
}
