// Finds the file that the model means by a path.
import { readdirSync } from "node:fs";
import { basename, dirname, join, posix } from "node:path";
import { ifPresent, nearest, SleepyError } from "#kernel/api";
import { OPEN_CLASSES, type Paths, type ResolvedPath } from "#kernel/contracts/files";
import { entryAt } from "./disk.ts";
import { plainForm } from "./look-alikes.ts";

const plainName = (name: string): string => plainForm(name).replace(/\p{Cf}/gu, "");

/** In quotes, with an escape for every character that could be taken for another. */
const spelled = (name: string): string =>
  JSON.stringify(name).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function openNamesIn(folder: string, paths: Paths, wanted: (names: string[]) => string[]): string[] {
  return wanted(ifPresent(() => readdirSync(folder)) ?? []).filter((name) =>
    OPEN_CLASSES.includes(paths.classify(join(folder, name), { keepLink: true }).class),
  );
}

/** The path, with each missing name replaced by the one existing name that looks like it. */
function respelled(path: string, paths: Paths): string {
  if (dirname(path) === path || entryAt(path)) return path;
  const [folder, name] = [respelled(dirname(path), paths), basename(path)];
  if (entryAt(join(folder, name))) return join(folder, name);
  const alike = openNamesIn(folder, paths, (names) => names.filter((each) => plainName(each) === plainName(name)));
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

/** For a move's new path, whose last name stays as given: the move may be meant to replace an odd character. */
export function locateNew(path: string, paths: Paths): ResolvedPath {
  const { absolute } = paths.admit(path, { keepLink: true });
  return paths.admit(join(respelled(dirname(absolute), paths), basename(absolute)), { keepLink: true });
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
