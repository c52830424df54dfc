// Finds the file that the model means by a path.
import { readdirSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { ifPresent, nearest, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import { plainForm } from "#kernel/contracts/look-alikes";
import type { Run } from "#kernel/contracts/runs";
import { entryAt, statOf } from "./disk.ts";
import { wasReadAs } from "./seen.ts";

const plainName = (name: string): string => plainForm(name).replace(/\p{Cf}/gu, "");

/** In quotes, with an escape for every character that could be taken for another. */
const spelled = (name: string): string =>
  JSON.stringify(name).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function openNamesIn(folder: string, paths: Paths, wanted: (names: string[]) => string[]): string[] {
  return wanted(ifPresent(() => readdirSync(folder)) ?? []).filter((name) =>
    OPEN_CLASSES.includes(paths.classify(join(folder, name), { keepLink: true }).class),
  );
}

function namesLike(path: string, paths: Paths): string[] {
  const plain = plainName(basename(path));
  return openNamesIn(dirname(path), paths, (names) => names.filter((each) => plainName(each) === plain));
}

/** The path, with each missing name replaced by the one existing name that looks like it. */
function respelled(path: string, paths: Paths): string {
  if (dirname(path) === path || entryAt(path)) return path;
  const [folder, name] = [respelled(dirname(path), paths), basename(path)];
  if (entryAt(join(folder, name))) return join(folder, name);
  const alike = namesLike(join(folder, name), paths);
  if (alike.length < 2) return join(folder, alike[0] ?? name);
  throw new SleepyError({
    code: "file.ambiguous",
    problem: `Nothing is named exactly ${spelled(name)}, and several names look like it: ${alike.map(spelled).join(", ")}.`,
    next: "Give one of them, with its escapes.",
  });
}

/** As `paths.admit`, and a name that does not exist stands for the one that looks like it. */
export function locate(path: string, paths: Paths, options?: Parameters<Paths["admit"]>[1]): ResolvedPath {
  return relocate(paths.admit(path, options), paths, options);
}

export function relocate(file: ResolvedPath, paths: Paths, options?: Parameters<Paths["admit"]>[1]): ResolvedPath {
  const found = OPEN_CLASSES.includes(file.class) ? respelled(file.absolute, paths) : file.absolute;
  return found === file.absolute ? file : paths.admit(found, options);
}

function assertNoFileInTheWay(path: string, paths: Paths): void {
  let folder = dirname(path);
  while (!entryAt(folder) && dirname(folder) !== folder) folder = dirname(folder);
  if (statOf(folder)?.isDirectory()) return;
  throw new SleepyError({
    code: "file.exists",
    problem: `${paths.classify(path).relative} cannot be created, because ${paths.classify(folder).relative} is a file, not a folder.`,
    next: "Choose another path, or first move or delete that file.",
  });
}

/** For a new path, whose last name stays as given: it may be meant to replace an odd character. */
export function locateNew(path: string, paths: Paths): ResolvedPath {
  const { absolute } = paths.admit(path, { keepLink: true });
  const wanted = join(respelled(dirname(absolute), paths), basename(absolute));
  assertNoFileInTheWay(wanted, paths);
  return paths.admit(wanted, { keepLink: true });
}

/** Tells the model if the file that a tool used is not spelled as it asked. */
export function respellingNote(path: string, file: ResolvedPath, paths: Paths): string | undefined {
  const asked = paths.classify(path, { keepLink: true }).relative;
  if (asked === file.relative || plainName(asked) !== plainName(file.relative)) return undefined;
  return `The path is ${spelled(file.relative)}, which only looks like the ${spelled(asked)} that you gave.`;
}

/** For a whole file's content. A name stands for one that looks like it only if the model has read the file by that name. */
export function locateToWrite(path: string, paths: Paths, run: Run): { file: ResolvedPath; note?: string } {
  if (/[\\/]$/.test(path))
    throw new SleepyError({
      code: "file.not-a-file",
      problem: `${path} is a folder path.`,
      next: "Add a file name. Missing folders are created automatically.",
    });
  const asked = paths.admit(path);
  const file = wasReadAs(asked, run) ? relocate(asked, paths) : paths.admit(locateNew(asked.absolute, paths).absolute);
  const [other] = entryAt(file.absolute) ? [] : namesLike(file.absolute, paths);
  const note = other
    ? `A different file, ${spelled(other)}, has a name that looks the same. It was not changed.`
    : respellingNote(path, file, paths);
  return { file, note };
}

function suggestion(similar: string, { absolute, relative }: ResolvedPath): string {
  const [typed, path] = [basename(absolute), posix.join(posix.dirname(relative), similar)];
  const visible = (name: string): string => name.trim().replace(/\s+/g, " ");
  const mayLookSame = /[^ -~]/.test(typed + similar) || visible(typed) === visible(similar);
  return `Did you mean ${mayLookSame ? spelled(path) : path}?`;
}

export function notFound(file: ResolvedPath, paths: Paths): SleepyError {
  const [similar] = openNamesIn(dirname(file.absolute), paths, (names) =>
    [nearest(basename(file.absolute), names) ?? []].flat(),
  );
  return new SleepyError({
    code: "file.not-found",
    problem: `${file.relative} does not exist.`,
    next: similar ? suggestion(similar, file) : "Look for it with search_files.",
  });
}
