// Hard links give a clone the user's objects without copying them, and keep them when the user's `git gc` drops them.
import fs from "node:fs";
import { join, resolve } from "node:path";
import { codeOf, ifPresent } from "#kernel/api";
import { linesOf } from "./queries.ts";

const MAX_PASSES = 5;
const HASH_FOLDER = /^[\da-f]{2}$/;
const OBJECT_FILE = /^(?:[\da-f]{38,}|[^.].*\.(?:pack|idx|rev|promisor))$/;

const namesIn = (folder: string): string[] => ifPresent(() => fs.readdirSync(folder)) ?? [];

async function linkOrCopy(source: string, target: string): Promise<void> {
  try {
    fs.linkSync(source, target);
  } catch {
    // A link cannot cross file systems. The draft keeps a half-written file from being read as an object.
    const draft = `${target}.${process.pid}.tmp`;
    await fs.promises.copyFile(source, draft, fs.constants.COPYFILE_FICLONE);
    fs.renameSync(draft, target);
  }
}

/** Adds the object files that `target` lacks, and says whether there were any. */
async function addMissing(source: string, target: string): Promise<boolean> {
  const present = new Set(namesIn(target));
  const missing = namesIn(source).filter((name) => OBJECT_FILE.test(name) && !present.has(name));
  if (missing.length) fs.mkdirSync(target, { recursive: true });
  for (const name of missing)
    await linkOrCopy(join(source, name), join(target, name)).catch((error: unknown) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
  return missing.length > 0;
}

const hashFoldersIn = (folder: string): string[] => namesIn(folder).filter((name) => HASH_FOLDER.test(name));

export async function linkObjects(source: string, target: string): Promise<void> {
  fs.mkdirSync(join(target, "info"), { recursive: true });
  // A `git gc` that runs meanwhile moves objects between packs and loose files, so look again while there are new ones.
  for (let [pass, isChanging] = [0, true]; isChanging && pass < MAX_PASSES; pass++) {
    isChanging = false;
    for (const name of [...hashFoldersIn(source), "pack"])
      if (await addMissing(join(source, name), join(target, name))) isChanging = true;
  }
  const alternates = linesOf(ifPresent(() => fs.readFileSync(join(source, "info", "alternates"), "utf8")) ?? "");
  const absolute = alternates.map((line) => `${/^["#]/.test(line) ? line : resolve(source, line)}\n`);
  fs.writeFileSync(join(target, "info", "alternates"), absolute.join(""));
}

/** Both are `lfs/objects` folders. */
export async function linkLargeFiles(source: string, target: string): Promise<void> {
  for (const first of hashFoldersIn(source))
    for (const second of hashFoldersIn(join(source, first)))
      await addMissing(join(source, first, second), join(target, first, second));
}
