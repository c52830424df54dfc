// Globs are matched here, because one given to ripgrep overrides the ignore files.
import { isAbsolute, posix, sep } from "node:path";
import picomatch from "picomatch";
import { globSpellings } from "#kernel/api";
import { plainForm } from "#kernel/contracts/look-alikes";

/** Takes a file's path from the searched folder, from the workspace root and in full, all with forward slashes. */
export type PathFilter = (path: { below: string; fromRoot: string; absolute: string }) => boolean;

const WILDCARD = /[*?{]/;
const GLOB_SYNTAX = /[*?[{]|^!/;

/** A glob without a slash matches names at any depth, and `!` negates it. */
export function globFilter(pattern: string, nocase = false): PathFilter {
  if (!pattern) return () => true;
  if (pattern.startsWith("!")) {
    const excluded = globFilter(pattern.slice(1), nocase);
    return (path) => !excluded(path);
  }
  const glob = pattern.replaceAll(sep, "/").replace(/\/$/, "/**");
  // A name without wildcards may be a folder's, such as [id].
  const globs = WILDCARD.test(glob) ? [glob] : [glob, `${glob}/**`];
  const spellings = new Set([...globs, ...globs.map(plainForm)].flatMap(globSpellings));
  const fits = picomatch([...spellings], { dot: true, nocase });
  const matches = (path: string): boolean => [...new Set([path, plainForm(path)])].some((each) => fits(each));
  if (isAbsolute(glob)) return ({ absolute }) => matches(absolute);
  const folder = plainForm(glob);
  if (!glob.includes("/"))
    return ({ fromRoot }) => matches(posix.basename(fromRoot)) || plainForm(fromRoot).split("/").includes(folder);
  return ({ below, fromRoot }) => matches(below) || matches(fromRoot);
}

/** A glob, or else a part of the path. Letter case counts only in a pattern that has a capital. */
export function nameFilter(pattern: string): PathFilter {
  const nocase = pattern === pattern.toLowerCase();
  const asGlob = GLOB_SYNTAX.test(pattern) || isAbsolute(pattern) ? globFilter(pattern, nocase) : undefined;
  const part = plainForm(pattern).replaceAll(sep, "/").replace(/^\.\//, "");
  return (path) =>
    plainForm(nocase ? path.fromRoot.toLowerCase() : path.fromRoot).includes(part) || Boolean(asGlob?.(path));
}

/** The folders that a pattern names before its first wildcard. */
export function leadingFolders(pattern: string): string {
  const steps = pattern.startsWith("!") ? [] : pattern.replaceAll(sep, "/").split("/").slice(0, -1);
  const wild = steps.findIndex((step) => WILDCARD.test(step));
  return steps.slice(0, wild < 0 ? undefined : wild).join("/");
}

/** Spares ripgrep the files that cannot match. A file type, unlike a glob, leaves ignore files in force. */
export function typeArguments(glob: string): string[] {
  const ending = /^[^!]*\*(\.\w+)$/.exec(glob)?.[1];
  return ending ? [`--type-add=wanted:*${ending}`, "--type=wanted"] : [];
}
