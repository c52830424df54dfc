// Hard links give a clone the user's objects without copying them, and keep them when the user's `git gc` drops them.
import fs from "node:fs";
import { join, resolve } from "node:path";
import { ifPresent } from "#kernel/api";
import { linesOf } from "./queries.ts";

const HASH_FOLDER = /^[\da-f]{2}$/;
const OBJECT_FILE = /^(?:[\da-f]{38,}|[^.].*\.(?:pack|idx|rev|promisor))$/;

const namesIn = (folder: string): string[] => ifPresent(() => fs.readdirSync(folder)) ?? [];

function linkOrCopy(source: string, target: string): void {
  try {
    fs.linkSync(source, target);
  } catch {
    // A link cannot cross file systems. The draft keeps a half-written file from passing for an object.
    const draft = `${target}.${process.pid}.tmp`;
    fs.copyFileSync(source, draft, fs.constants.COPYFILE_FICLONE);
    fs.renameSync(draft, target);
  }
}

/** Adds the object files that `target` lacks, and says whether there were any. */
function addMissing(source: string, target: string): boolean {
  const present = new Set(namesIn(target));
  const missing = namesIn(source).filter((name) => OBJECT_FILE.test(name) && !present.has(name));
  if (missing.length) fs.mkdirSync(target, { recursive: true });
  for (const name of missing) ifPresent(() => linkOrCopy(join(source, name), join(target, name)));
  return missing.length > 0;
}

const hashFoldersIn = (folder: string): string[] => namesIn(folder).filter((name) => HASH_FOLDER.test(name));

export function linkObjects(source: string, target: string): void {
  fs.mkdirSync(join(target, "info"), { recursive: true });
  // A `git gc` that runs meanwhile moves objects between packs and loose files, so repeat until nothing is new.
  for (let isChanging = true; isChanging;)
    isChanging = [...hashFoldersIn(source), "pack"]
      .map((name) => addMissing(join(source, name), join(target, name)))
      .includes(true);
  const alternates = linesOf(ifPresent(() => fs.readFileSync(join(source, "info", "alternates"), "utf8")) ?? "");
  const absolute = alternates.map((line) => `${/^["#]/.test(line) ? line : resolve(source, line)}\n`);
  fs.writeFileSync(join(target, "info", "alternates"), absolute.join(""));
}

/** Both are `lfs/objects` folders. */
export function linkLargeFiles(source: string, target: string): void {
  for (const first of hashFoldersIn(source))
    for (const second of hashFoldersIn(join(source, first)))
      addMissing(join(source, first, second), join(target, first, second));
}
