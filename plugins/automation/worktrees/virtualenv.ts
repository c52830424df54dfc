// A virtualenv has absolute paths to itself and to an editable install. A copy that kept them would run the user's code.
import { constants, existsSync, realpathSync } from "node:fs";
import { appendFile, cp, lstat, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { ifPresent, readText } from "#kernel/api";

export const VIRTUALENVS = [".venv", "venv", "env"];
/** These have the scripts, the .pth files and the import hooks of editable installs. */
const FOLDERS_WITH_PATHS = ["bin", "Scripts", "site-packages"];
const MAX_SCRIPT_BYTES = 1024 ** 2;
const OWN_PATH = /^[ \t]*(?:export )?VIRTUAL_ENV=(?:\$\(cygpath )?["']?((?:[A-Za-z]:)?[\\/][^"'\r\n]*?)["']?\)?\r?$/m;

/** As a script, a shell on Windows and a Python string spell it. */
const spellingsOf = (path: string): string[] => [path, path.replaceAll(sep, "/"), path.replaceAll("\\", "\\\\")];
/** Files are read as Latin-1, so that their other bytes stay as they are. */
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Each of `moves` is an old folder and a new one. The first that matches is used. */
function relocator(moves: [string, string][]): (text: string) => string {
  const pairs = moves.flatMap(([from, to]) =>
    spellingsOf(from).map((old, index) => [asBytes(old), asBytes(spellingsOf(to)[index] ?? to)] as const),
  );
  const choices = pairs.map(([old]) => old.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const pattern = new RegExp(`(?<![\\w.-])(?:${choices})(?=[\\\\/"')\\r\\n]|$)`, "g");
  return (text) => text.replace(pattern, (found) => pairs.find(([old]) => old === found)?.[1] ?? found);
}

/** It differs from the real path if the virtualenv was made through a link, or before its folder was renamed. */
function pathWhenMade(virtualenv: string): string | undefined {
  const scripts = ["bin", "Scripts"].map((folder) => ifPresent(() => readText(join(virtualenv, folder, "activate"))));
  return OWN_PATH.exec(scripts.join("\n"))?.[1];
}

/** Copies the virtualenv at `name` from one checkout to another, if there is one. None of its code runs. */
export async function copyVirtualenv(name: string, from: string, to: string): Promise<void> {
  const target = join(to, name);
  if (!existsSync(join(from, name, "pyvenv.cfg")) || existsSync(target)) return;
  const source = realpathSync.native(join(from, name));
  const madeAt = pathWhenMade(source) ?? source;
  const oldTop = madeAt.endsWith(sep + name) ? madeAt.slice(0, -name.length - 1) : from;
  const relocate = relocator([
    [madeAt, target],
    [source, target],
    [oldTop || from, to],
    [from, to],
  ]);
  const copyRelocated = async (path: string, copy: string): Promise<boolean> => {
    const stats = await lstat(path);
    if (!stats.isFile() || stats.size > MAX_SCRIPT_BYTES) return false;
    const text = await readFile(path, "latin1");
    if (text.includes("\0")) return false;
    await writeFile(copy, relocate(text), { encoding: "latin1", mode: stats.mode });
    return true;
  };
  await cp(source, target, {
    recursive: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
    filter: async (path, copy) =>
      basename(path) !== "__pycache__" &&
      !(FOLDERS_WITH_PATHS.includes(basename(dirname(path))) && (await copyRelocated(path, copy))),
  });
  await appendFile(join(target, ".gitignore"), "\n*\n");
}
