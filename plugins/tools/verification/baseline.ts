import { constants, existsSync } from "node:fs";
import { copyFile, cp, lstat, mkdir, mkdtemp, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { holds } from "#kernel/api";
import { FILE_LIST, OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { ToolContext } from "#kernel/contracts/tools";
import { BaselineLinks } from "./baseline-links.ts";

const MAX_FILES = 30_000;
const MAX_IGNORED_FILES = 2000;
const MAX_IGNORED_BYTES = 64 * 1024 * 1024;
const DEPENDENCIES = ["node_modules", ".venv", "venv", "env", "vendor"];

/** Takes the size of a file or folder from `room`, and stops reading once that is used up. */
async function fits(path: string, room: { files: number; bytes: number }): Promise<boolean> {
  const stats = await lstat(path);
  room.bytes -= stats.size;
  if (--room.files < 0 || room.bytes < 0) return false;
  for (const name of stats.isDirectory() ? await readdir(path) : [])
    if (!(await fits(join(path, name), room))) return false;
  return true;
}

/**
 * Calls `use` with a copy of the workspace as it was before the turn. The real files cannot be put back even for a
 * moment: an editor or a dev server is watching them. Undefined when the workspace is too large to copy.
 */
export async function inBaseline<Result>(
  originals: Map<string, Buffer | undefined>,
  { run, signal }: ToolContext,
  use: (copy: string, pythonPath: string[]) => Promise<Result>,
): Promise<Result | undefined> {
  const { root } = await run.scope.get(WORKSPACE);
  const files = await (await run.scope.get(FILE_LIST)).under(root, signal);
  if (files.length > MAX_FILES) return undefined;
  const copy = await realpath(await mkdtemp(join(tmpdir(), "sleepycode-baseline-")));
  try {
    const isOld = (path: string): boolean => !originals.has(path) || originals.get(path) !== undefined;
    const old = files.filter((path) => isOld(join(root, path)));
    const folders = new Set([".", ...old.map((path) => dirname(path))]);
    for (const folder of folders) await mkdir(join(copy, folder), { recursive: true });
    // A changed file is copied too, so that a script stays executable.
    for (const path of old) {
      signal.throwIfAborted();
      await copyFile(join(root, path), join(copy, path), constants.COPYFILE_FICLONE);
    }
    for (const [path, before] of originals) {
      if (!before || !holds(root, path)) continue;
      await mkdir(dirname(join(copy, relative(root, path))), { recursive: true });
      await writeFile(join(copy, relative(root, path)), before);
    }
    // Generated code is often ignored, and without it old errors would look new.
    const paths = await run.scope.get(PATHS);
    const linked: string[] = [];
    const filter = async (path: string): Promise<boolean> => {
      const stats = await lstat(path);
      if (originals.has(path) || !OPEN_CLASSES.includes(paths.classify(path).class)) return false;
      if (stats.isSymbolicLink()) linked.push(path);
      return stats.isFile() || stats.isDirectory();
    };
    const room = { files: MAX_IGNORED_FILES, bytes: MAX_IGNORED_BYTES };
    for (const folder of folders)
      for (const name of await readdir(join(root, folder))) {
        signal.throwIfAborted();
        const [from, to] = [join(root, folder, name), join(copy, folder, name)];
        if (name === ".git" || DEPENDENCIES.includes(name) || existsSync(to)) continue;
        const left = { ...room };
        if (!(await fits(from, left))) continue;
        Object.assign(room, left);
        await cp(from, to, { recursive: true, preserveTimestamps: true, filter });
      }
    // Last, so that nothing above is written through a link.
    const links = new BaselineLinks(root, copy);
    for (const path of linked) await links.link(path);
    for (const path of [...folders].flatMap((folder) => DEPENDENCIES.map((name) => join(folder, name))))
      if (existsSync(join(root, path)) && !existsSync(join(copy, path))) await links.linkDependencies(join(root, path));
    return await use(copy, links.pythonPath);
  } finally {
    await rm(copy, { recursive: true, force: true, maxRetries: 3 });
  }
}
