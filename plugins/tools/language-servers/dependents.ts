// Finds the files that a change may have broken. Servers check only the files that they are asked about.
import { basename, dirname, parse } from "node:path";
import { linesIn, placesOf } from "#kernel/contracts/text-places";
import { textOnDisk } from "./documents.ts";

/** These files are imported by their folder's name, and often pass on what other files export. */
const FOLDER_MODULE = /^(?:index\.\w+|__init__\.pyi?|mod\.rs|lib\.rs)$/;
const MAY_IMPORT =
  /\b(?:import|from|require|use|mod|include)\b|::|^\s*(?:[\w.]+\s+)?"[^"]+"\s*$|^\s+\w+(?: as \w+)?,\s*$/;

const standsForFolder = (path: string): boolean => FOLDER_MODULE.test(basename(path)) || path.endsWith(".go");

/** The word that other files import this one by. */
export const moduleName = (path: string): string =>
  standsForFolder(path) ? basename(dirname(path)) : parse(path).name.replace(/\.d$/, "");

/** Direct importers come first. Some of the files only seem to refer to a changed one. */
export function dependentsOf(changed: string[], sources: string[]): string[] {
  const imports = new Map(
    sources.map((path) => [
      path,
      linesIn(textOnDisk(path) ?? "")
        .filter((line) => MAY_IMPORT.test(line))
        .join("\n"),
    ]),
  );
  for (const path of changed) imports.delete(path);
  const found: string[] = [];
  for (let targets = changed; targets.length;) {
    const names = [...new Set(targets.map(moduleName))];
    const folders = new Set(targets.filter(standsForFolder).map((path) => dirname(path)));
    const refers = ([path, text]: [string, string]): boolean =>
      folders.has(dirname(path)) || names.some((name) => text.includes(name) && placesOf(name, text).length);
    const next = [...imports].filter(refers).map(([path]) => path);
    targets = next.filter(
      (path) => FOLDER_MODULE.test(basename(path)) || /^export (?:type )?[*{].* from /m.test(imports.get(path) ?? ""),
    );
    for (const path of next) imports.delete(path);
    found.push(...next.sort());
  }
  return found;
}
