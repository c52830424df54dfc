// Finds the files that a change may have broken. Servers check only the files that they are asked about.
import { basename, dirname, join, parse } from "node:path";
import { linesIn, placesOf } from "./text-places.ts";

/** Undefined for a file that is missing or too large. */
type Read = (path: string) => string | undefined;

/** These files are imported by their folder's name. */
const FOLDER_MODULE = /^(?:index\.\w+|__init__\.pyi?|mod\.rs|lib\.rs)$/;
const MAY_IMPORT =
  /\b(?:import|from|require|use|mod|include)\b|::|^export (?:type )?\{|^\s*(?:[\w.]+\s+)?"[^"]+"\s*$|^\s+\w+(?: as \w+)?,\s*$/;

/** Files that may export again what they import. */
const PASSES_ON = /[\\/](?:__init__\.pyi?|mod\.rs|lib\.rs)$/;
const REEXPORT = /^export (?:type )?[*{]/m;
const DECLARATION =
  /^(?:[\w()]+ ){0,3}(?:function|class|const|let|var|type|interface|enum|def|fn|struct|trait|static)\*? (\w+)|^(\w+) ?[:=]/gm;

const standsForFolder = (path: string): boolean => FOLDER_MODULE.test(basename(path)) || path.endsWith(".go");

/** The word that other files import this one by. */
export const moduleName = (path: string): string =>
  standsForFolder(path) ? basename(dirname(path)) : parse(path).name.replace(/\.d$/, "");

/** A monorepo's package is imported by the name in its package.json, which may not be its folder's. */
function packageNames(path: string, read: Read): string[] {
  const folders = basename(path).startsWith("index.") ? [dirname(path), dirname(dirname(path))] : [];
  return folders.flatMap(
    (folder) => /"name"\s*:\s*"(?:@[^/"]+\/)?([^"]+)"/.exec(read(join(folder, "package.json")) ?? "")?.[1] ?? [],
  );
}

const mentionsAny = (names: string[], text: string): boolean =>
  names.some((name) => text.includes(name) && placesOf(name, text).length);

const importLines = (path: string, read: Read): string =>
  linesIn(read(path) ?? "")
    .filter((line) => MAY_IMPORT.test(line))
    .join("\n");

/**
 * `changed` has each file's earlier text. Direct importers come first. Some of the files only seem to refer to a changed
 * one.
 */
export function dependentsOf(changed: Map<string, string | undefined>, sources: string[], read: Read): string[] {
  const imports = new Map(sources.filter((path) => !changed.has(path)).map((path) => [path, importLines(path, read)]));
  const declared = [...changed.values()].flatMap((text = "") =>
    [...text.matchAll(DECLARATION)].map(([, named, assigned = ""]) => named ?? assigned),
  );
  const exported = [...new Set(declared)];
  const found: string[] = [];
  for (let targets = [...changed.keys()], isDirect = true; targets.length; isDirect = false) {
    const names = [...new Set(targets.flatMap((path) => [moduleName(path), ...packageNames(path, read)]))];
    const folders = new Set(targets.filter(standsForFolder).map((path) => dirname(path)));
    const importers = [...imports].filter(([path, text]) => folders.has(dirname(path)) || mentionsAny(names, text));
    targets = importers.filter(([path, text]) => PASSES_ON.test(path) || REEXPORT.test(text)).map(([path]) => path);
    for (const [path] of importers) imports.delete(path);
    // Most files that import an index use other parts of it.
    const mayUse = (path: string): boolean => isDirect || mentionsAny(exported, read(path) ?? "");
    found.push(
      ...importers
        .map(([path]) => path)
        .filter(mayUse)
        .sort(),
    );
  }
  return found;
}
