// Skills on disk.
import fs from "node:fs";
import { join } from "node:path";
import { messageOf, replaceFolder, SleepyError } from "#kernel/api";
import type { Origin, SkillPackage } from "#kernel/contracts/marketplace";
import { folderTree } from "./local-trees.ts";
import type { Tree } from "./tree.ts";

export const ORIGIN_FILE = ".sleepycode-origin.json";
const VERSION = 1;

/** A skill's name is a label, never a path. */
export function folderNameFor({ name }: { name: string }): string {
  return (
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 64) || "skill"
  );
}

export function originIn(folder: string): Origin | undefined {
  try {
    const { version, ...origin } = JSON.parse(fs.readFileSync(join(folder, ORIGIN_FILE), "utf8")) as Origin & {
      version: number;
    };
    return version === VERSION && typeof origin.source === "string" ? origin : undefined;
  } catch {
    return undefined;
  }
}

/** The files that are in an installed skill's or plugin's folder now. */
export function installedTree(folder: string): Tree {
  const tree = folderTree(folder);
  return { ...tree, entries: tree.entries.filter(({ path }) => path !== ORIGIN_FILE) };
}

export function filesIn(folder: string): Promise<SkillPackage["files"]> {
  const tree = installedTree(folder);
  return Promise.all(
    tree.entries.map(async (entry) => ({
      path: entry.path,
      content: await tree.read(entry),
      executable: entry.kind === "executable",
    })),
  );
}

export function writeSkill(place: string, { files, source, folder, commit, hash }: SkillPackage): void {
  const origin = `${JSON.stringify({ version: VERSION, source, folder, commit, hash }, null, 2)}\n`;
  try {
    replaceFolder(place, [...files, { path: ORIGIN_FILE, content: origin }]);
  } catch (cause) {
    throw new SleepyError({
      code: "marketplace.unwritable",
      problem: `The skill could not be written: ${messageOf(cause)}.`,
      next: "Any version that was already installed is unchanged.",
      cause,
    });
  }
}
