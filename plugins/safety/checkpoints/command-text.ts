// Guesses from a command's text which files it means. A wrong guess only changes what undo asks about.
import fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { matchesWildcard } from "#kernel/api";

const MAX_WORDS = 300;
const WORD = /"([^"]*)"|'([^']*)'|(?:\\ |[^\s;&|<>()="'`])+/g;
const REDIRECTION = />\s*("[^"]*"|'[^']*'|[^\s;&|<>()]+)/g;
const WRITES_ITS_ARGUMENTS =
  /^\s*(?:git\s+)?(?:rm|mv|cp|ln|tee|touch|chmod|truncate)\s|^\s*(?:sed|perl)\s(?:.*\s)?-\w*i|\s--(?:write|fix|in-place)\b/;
const REPORTS_A_NEW_FILE = /\b(?:wrote|writing|written|created?|creating|generated|saved)\b/i;

/** A command, or the input of another tool. */
export interface CommandText {
  text: string;
  cwd: string;
}

function wordsIn(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(([word, doubleQuoted, singleQuoted]) => {
    const quoted = doubleQuoted ?? singleQuoted;
    // Quotes contain either a name or a script for another shell.
    return quoted === undefined ? [word.replaceAll("\\ ", " ")] : [quoted, ...wordsIn(quoted)];
  });
}

function matchesOf(pattern: string): string[] {
  if (!pattern.includes("*")) return [pattern];
  return matchesOf(dirname(pattern)).flatMap((folder) => {
    try {
      return fs
        .readdirSync(folder)
        .filter((name) => matchesWildcard(name, basename(pattern)))
        .map((name) => join(folder, name));
    } catch {
      return [];
    }
  });
}

/** The absolute paths that the command's words could refer to. */
export function pathsNamedBy({ text, cwd }: CommandText, userFolder: string): string[] {
  const words = wordsIn(text).slice(0, MAX_WORDS);
  let folder = cwd;
  const paths = words.flatMap((word, index) => {
    // On Windows, looking at such a path connects to another computer.
    if (!word || /^[\\/]{2}/.test(word)) return [];
    const path = resolve(
      folder,
      word.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => userFolder),
    );
    if (words[index - 1] !== "cd") return [path];
    folder = path;
    return [];
  });
  // A pattern with more stars could lead through the whole disk.
  return [...new Set(paths)].flatMap((path) => (dirname(dirname(path)).includes("*") ? [] : matchesOf(path)));
}

/** The absolute paths of the files that the command says it writes. Mentioning a file or its folder is not enough. */
export function pathsWrittenBy({ text, cwd }: CommandText): Set<string> {
  const targets = [...text.matchAll(REDIRECTION)].map(([, target = ""]) => target);
  const writers = text.split(/[;&|\n]/).filter((part) => WRITES_ITS_ARGUMENTS.test(part));
  return new Set([...targets, ...writers].flatMap(wordsIn).map((word) => resolve(cwd, word)));
}

/** The absolute paths in lines of output such as "Created src/a.ts". */
export function pathsReportedIn(output: string, cwd: string): Set<string> {
  const lines = output.split("\n").filter((line) => REPORTS_A_NEW_FILE.test(line));
  return new Set(lines.flatMap(wordsIn).map((word) => resolve(cwd, word.replace(/[.,:]$/, ""))));
}
