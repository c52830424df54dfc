// ripgrep enters any folder that it is given, but goes on applying the ignore files above and in it.
import { readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import ignore from "ignore";
import { holds, ifPresent } from "#kernel/api";

const IGNORE_FILES = [".git/info/exclude", ".gitignore", ".ignore", ".rgignore"];
/** A virtualenv is not ignored itself: it has a .gitignore for all that is in it. Only such a rule matches this name. */
const ANY_FILE = "\u0001";

function patternsIn(folder: string): string {
  const files = IGNORE_FILES.map((name) => join(folder, name));
  return files
    .filter((path) => ifPresent(() => statSync(path))?.isFile())
    .map((path) => new TextDecoder().decode(readFileSync(path)))
    .join("\n");
}

export function isIgnoredFolder(folder: string, root: string): boolean {
  if (folder === root || !holds(root, folder) || !ifPresent(() => statSync(folder))?.isDirectory()) return false;
  const steps = [...relative(root, folder).split(sep), ANY_FILE];
  return steps.some((_, depth) =>
    ignore({ ignorecase: false })
      .add(patternsIn(join(root, ...steps.slice(0, depth))))
      .ignores(steps.slice(depth).join("/")),
  );
}
