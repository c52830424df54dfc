// Makes a patch's changes on disk, all of them or none.
import fs from "node:fs";
import { dirname } from "node:path";
import { messageOf, SleepyError } from "#kernel/api";
import { FILES, type ResolvedPath } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import { entryAt } from "../disk.ts";
import { rename, saveUnsaved } from "../moves.ts";
import { changedMeanwhile } from "../workspace-files.ts";

/** What a patch does to one file. `before` is undefined for a new file or a link, and `after` for a deleted one. */
export interface FileChange {
  file: ResolvedPath;
  before: Buffer | undefined;
  after: Buffer | undefined;
  movedTo?: ResolvedPath;
}

type Undo = () => void | Promise<void>;

/** The folders that writing to `path` would create, outermost first. */
function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return entryAt(folder) ? [] : [...missingFolders(folder), folder];
}

async function make({ file, before, after, movedTo }: FileChange, scope: Scope, undos: Undo[]): Promise<void> {
  const files = await scope.get(FILES);
  const path = (movedTo ?? file).absolute;
  for (const folder of missingFolders(path)) undos.push(() => entryAt(folder) && fs.rmdirSync(folder));
  if (movedTo && before) {
    if (!(await files.read(file.absolute))?.equals(before)) throw changedMeanwhile(file.relative);
    await saveUnsaved(file.absolute, before, files);
    await rename({ from: file, to: movedTo }, scope);
    undos.push(() => rename({ from: movedTo, to: file }, scope));
  }
  if (after) {
    if (before?.equals(after)) return;
    await files.apply({ kind: "file.write", path, before, after });
    undos.push(() =>
      files.apply(
        before
          ? { kind: "file.write", path, before: after, after: before }
          : { kind: "file.delete", path, before: after },
      ),
    );
    return;
  }
  const [{ mode }, target] = [fs.lstatSync(path), before ? "" : fs.readlinkSync(path)];
  await files.apply({ kind: "file.delete", path, before });
  undos.push(async () => {
    if (!before) return fs.symlinkSync(target, path);
    await files.apply({ kind: "file.write", path, before: undefined, after: before });
    fs.chmodSync(path, mode);
  });
}

export async function commit(changes: FileChange[], scope: Scope): Promise<void> {
  const undos: Undo[] = [];
  try {
    // A deletion is the hardest to take back, so those come last.
    for (const change of changes.toSorted((a, b) => Number(!a.after) - Number(!b.after)))
      await make(change, scope, undos);
  } catch (cause) {
    const stuck: string[] = [];
    for (const undo of undos.toReversed())
      await Promise.resolve()
        .then(undo)
        .catch((error: unknown) => stuck.push(messageOf(error)));
    const outcome = stuck.length
      ? `Some of the patch could not be taken back: ${stuck.join(" ")}`
      : "No file was changed.";
    throw new SleepyError({ code: "patch.failed", problem: `${messageOf(cause)}\n${outcome}`, cause });
  }
}
