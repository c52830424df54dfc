// A move is a rename on disk, so the mode, links and attributes go along.
import fs from "node:fs";
import { dirname } from "node:path";
import { SleepyError } from "#kernel/api";
import { EDITOR_BUFFERS, type Files, type ResolvedPath } from "#kernel/contracts/files";
import type { Scope } from "#kernel/contracts/kernel";
import type { CallPart, FileDelete, FileWrite } from "#kernel/contracts/tools";
import { entryAt, readFromDisk } from "./disk.ts";

export interface Move {
  from: ResolvedPath;
  to: ResolvedPath;
}

/** Where the file system ignores letter case, the new spelling already opens the file that is to be moved. */
function isRespelling({ from, to }: Move): boolean {
  const folder = dirname(to.absolute);
  const plain = (path: string): string => path.normalize().toLowerCase();
  return (
    plain(from.absolute) === plain(to.absolute) &&
    !fs.readdirSync(folder).includes(to.absolute.slice(folder.length).replace(/^[\\/]/, ""))
  );
}

export function assertFree(move: Move): void {
  const { from, to } = move;
  const existing = entryAt(to.absolute);
  if (!existing || isRespelling(move)) return;
  throw new SleepyError({
    code: "file.exists",
    problem: `${from.relative} was not moved, because ${to.relative} already exists.`,
    next: existing.isDirectory()
      ? "To move it into that folder, give the whole new path."
      : "Choose another name, or delete that file first.",
  });
}

/** One file's move, as a deletion and a creation. A link has no `before`, and its target is its `after`. */
export function moveParts({ from, to }: Move, before: Buffer | undefined, after: Buffer): CallPart[] {
  const deletion: FileDelete = { kind: "file.delete", path: from.absolute, before };
  const creation: FileWrite = {
    kind: "file.write",
    path: to.absolute,
    before: undefined,
    after,
    movedFrom: from.absolute,
  };
  const names = { from: from.relative, to: to.relative };
  return [
    { tools: ["delete_file", "move_file"], input: { ...names, path: from.relative }, effects: [deletion] },
    { tools: ["write_file", "move_file"], input: { ...names, path: to.relative }, effects: [creation] },
  ];
}

/** Text that is only in an editor would be left behind by a rename. */
export async function saveUnsaved(path: string, content: Buffer, files: Files): Promise<void> {
  if (!readFromDisk(path)?.equals(content))
    await files.apply({ kind: "file.write", path, before: content, after: content });
}

export async function rename(move: Move, scope: Scope): Promise<void> {
  const editor = await scope.find(EDITOR_BUFFERS);
  assertFree(move);
  fs.mkdirSync(dirname(move.to.absolute), { recursive: true });
  if (editor?.move) await editor.move(move.from.absolute, move.to.absolute);
  else fs.renameSync(move.from.absolute, move.to.absolute);
}
