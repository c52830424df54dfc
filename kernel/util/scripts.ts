// Finds the files that a command line runs. It reads words and not the whole shell grammar, so it cannot find a file
// whose name is computed.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join, posix, relative, resolve, sep } from "node:path";
import { holds } from "./folders.ts";
import { expand } from "./patterns.ts";
import { isRecord } from "./records.ts";

const MAX_FILES = 500;
const MAX_COMMANDS = 5000;
const MAX_SCRIPT_BYTES = 262_144;

/** Programs and words after which the next word may name a script. */
const RUNS_NEXT =
  /^(?:(?:ba|z|da|k|fi)?sh|node|tsx|ts-node|deno|bunx?|npx|python[\d.]*|py|uvx?|poetry|pipenv|bundle|ruby|perl|php|lua|go|pwsh|powershell|cmd|source|\.|call|env|exec|run|command|time|timeout|nice|nohup|sudo|xargs|\d+s?)$/i;
const TAKES_VALUE =
  /^-(?:[rCWXo]|-(?:require|import|loader|env-file|directory|project|with|python|cwd|prefix|dir)|ExecutionPolicy)$/;
const KEYWORD = /^(?:\w+=.*|if|then|elif|else|while|until|do|!|\{)$/s;
const TOKEN = /(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s;&|()<>"'`])+|>+[&|]?|[;&|()\n`]/g;
/** A variable or a subcommand at the start of a path, which is taken for the workspace or the script's own folder. */
const FOLDER = /(?:\$\([^()\n]*\)|\$\{(?!HOME\})[^{}\n]*\}|\$(?!HOME\b)[\w:]+|%\w+%)(?=["']?[\\/])/g;
const JS_IMPORT = /\b(?:from|import|require)[\s(]{0,20}["'](\.\.?\/[^"'\n]+)["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from|import) +\.?(\w[\w.]*)/gm;
/** One script of a package has a path of its own, such as `package.json#lint`, so that consent can cover it alone. */
const PACKAGE_SCRIPT = /(?<=(?:^|[\\/])package\.json)#(.+)$/s;
/** Package scripts that work on the whole project, which cannot all be configuration, and where a project keeps its code. */
const PROJECT_SCRIPT = /^(?:test|build|lint|check|typecheck|format|start|dev)(?![a-z])/;
const PROJECT_CODE = /(?:^|[\\/])(?:src|lib|app|tests?|spec|dist|build|out)[\\/]|(?:^|[\\/.])test\.\w+$/;
const PACKAGE_FOLDER = /^(?:-C|--(?:prefix|dir|cwd))$/;
const SELECTS_PACKAGES = /^(?:-[wrF]|-ws|--(?:filter|recursive)|(?:--)?workspaces?)$/;
const BUILD_FILES = new Map([
  ["make", ["GNUmakefile", "Makefile", "makefile"]],
  ["just", ["justfile", "Justfile"]],
]);

/** Undefined for whatever is not a file, such as a word that is too long to be a name. */
function sizeOf(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

const isFile = (path: string): boolean => sizeOf(path) !== undefined;

/** Empty for a file that cannot be read, since it then starts nothing. */
function textOf(path: string): string {
  try {
    return (sizeOf(path) ?? Infinity) > MAX_SCRIPT_BYTES ? "" : readFileSync(path, "utf8").trim();
  } catch {
    return "";
  }
}

/** The file that holds a script. */
export const fileOfScript = (path: string): string => path.replace(PACKAGE_SCRIPT, "");

/** A script's path as messages give it. */
export const scriptName = (path: string): string => path.replace(PACKAGE_SCRIPT, ' (the script "$1")');

/** Says so if a package's script is missing only because its package.json is broken, as in a merge conflict. */
export function brokenPackage(path: string): string | undefined {
  if (!PACKAGE_SCRIPT.test(path) || !isFile(fileOfScript(path)) || jsonAt(fileOfScript(path))) return undefined;
  return `${fileOfScript(path)} is not valid JSON. Fix it, or resolve its merge conflict.`;
}

function jsonAt(path: string, text = textOf(path)): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.trim());
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The commands of a package's script, with its pre and post scripts. `text` stands for the package.json on disk. */
export function packageCommands(path: string, text?: string): string[] {
  const name = PACKAGE_SCRIPT.exec(path)?.[1]?.replaceAll(sep, "/");
  const scripts = name && jsonAt(fileOfScript(path), text)?.scripts;
  if (!name || !isRecord(scripts)) return [];
  const commands = [`pre${name}`, name, `post${name}`].map((key) => scripts[key]);
  return commands.some(Boolean) ? commands.map((each) => (typeof each === "string" ? each : "")) : [];
}

/** The folders of a monorepo's packages. */
function packagesUnder(root: string): string[] {
  const { workspaces } = jsonAt(join(root, "package.json")) ?? {};
  const ofPnpm = [...textOf(join(root, "pnpm-workspace.yaml")).matchAll(/^\s*-\s*["']?([^\s"']+)/gm)];
  return [isRecord(workspaces) ? workspaces.packages : workspaces, ofPnpm.map(([, pattern]) => pattern)]
    .flat()
    .flatMap((pattern) => (typeof pattern === "string" ? expand(root, posix.join(pattern, "package.json")) : []))
    .map((path) => dirname(path));
}

export const exists = (path: string): boolean => existsSync(path) || packageCommands(path).length > 0;

/** The words of each simple command, without quotes and without the files that it redirects output to. */
function commandsIn(text: string): string[][] {
  const commands: string[][] = [[]];
  const tokens =
    text
      .replace(/^[ \t]*#.*/gm, "")
      .replace(FOLDER, ".")
      .match(TOKEN) ?? [];
  for (const [index, token] of tokens.entries()) {
    if (/^[;&|()\n`]$/.test(token)) commands.push([]);
    else if (!token.startsWith(">") && !tokens[index - 1]?.startsWith(">"))
      commands.at(-1)?.push(token.replace(/\\( )|"((?:\\.|[^"\\])*)"|'([^']*)'/g, "$1$2$3"));
  }
  return commands;
}

class Search {
  readonly found = new Set<string>();
  private readonly seen = new Set<string>();
  private commands = 0;
  private inProjectScript = false;

  constructor(
    private readonly roots: string[],
    private readonly viaBuildFiles: boolean,
  ) {}

  /** `folders` are those that a relative path may start from. */
  inCommandLine(text: string, folders: string[]): void {
    const key = JSON.stringify([text, folders[0], this.inProjectScript]);
    if (this.seen.has(key)) return;
    this.seen.add(key);
    let from = folders;
    for (const words of commandsIn(text)) {
      if (!words.length) continue;
      if (++this.commands > MAX_COMMANDS) return;
      const command = words.slice(words.findIndex((word) => !KEYWORD.test(word)));
      if (command[0] === "cd") from = [resolve(from[0] ?? "", command[1] ?? ""), ...folders];
      else this.inCommand(command, from);
    }
  }

  private inCommand(words: string[], folders: string[]): void {
    for (const [index, word] of words.entries()) {
      const program = basename(word).replace(/\.(?:exe|cmd)$/i, "");
      const before = words[index - 1] ?? "";
      // Tests run the whole project, which cannot all be configuration.
      if (word === "--test") return;
      const isPackageManager = /^(?:npm|pnpm|yarn)$/.test(program) || (program === "bun" && words.includes("run"));
      if (isPackageManager) return this.inPackage(words.slice(index + 1), folders);
      const run = before === "node" && /^--run(?:=(.+))?$/.exec(word);
      if (run) return this.inPackage(["run", ...run.slice(1).filter(Boolean), ...words.slice(index + 1)], folders);
      if (RUNS_NEXT.test(program) || KEYWORD.test(word) || word.startsWith("-")) continue;
      const paths = folders.map((folder) => resolve(folder, word));
      if (this.viaBuildFiles && BUILD_FILES.has(word)) this.addExisting(BUILD_FILES.get(word) ?? [], folders);
      else if (before === "-m") this.addExisting([`${word.replaceAll(".", "/")}.py`], folders);
      else if (paths.some(isFile) && (index || /[\\/.]/.test(word))) this.addExisting([word], folders);
      else if (/\s/.test(word)) this.inCommandLine(word, folders);
      // A script that is missing would run as soon as it is written.
      else if (/^\.\.?[\\/].|\.[a-z]\w{0,3}$/i.test(word) && !/[$*~]/.test(word)) this.add(paths[0] ?? "", folders);
      if (!TAKES_VALUE.test(before)) return;
    }
  }

  /** A command that selects some packages of a monorepo is taken to select them all. */
  private inPackage(given: string[], from: string[]): void {
    const words = given.flatMap((word) => /^(--?\w+)=(.*)/s.exec(word)?.slice(1) ?? word);
    const folder = resolve(from[0] ?? "", words.find((_, at) => PACKAGE_FOLDER.test(words[at - 1] ?? "")) ?? "");
    const packages = [folder, ...(words.some((word) => SELECTS_PACKAGES.test(word)) ? packagesUnder(folder) : [])];
    const plain = words.filter((word, at) => !word.startsWith("-") && !PACKAGE_FOLDER.test(words[at - 1] ?? ""));
    // A script that is missing would run as soon as it is written.
    const scripts = packages
      .flatMap((each) => plain.map((name, at) => ({ name, at, path: `${join(each, "package.json")}#${name}` })))
      .filter(({ at, path }) => plain[at - 1] === "run" || exists(path));
    if (!scripts.some(({ path }) => exists(path))) this.inCommand(given, [folder, ...from]);
    const outer = this.inProjectScript;
    for (const { name, path } of this.viaBuildFiles ? scripts : []) {
      const folders = [...new Set([dirname(fileOfScript(path)), ...from])];
      this.add(path, folders);
      this.inProjectScript = outer || PROJECT_SCRIPT.test(name);
      for (const command of packageCommands(path)) this.inCommandLine(command, folders);
      this.inProjectScript = outer;
    }
  }

  private addExisting(names: string[], folders: string[]): void {
    for (const path of names.flatMap((name) => folders.map((folder) => resolve(folder, name))))
      if (isFile(path)) this.add(path, folders);
  }

  private add(path: string, folders: string[]): void {
    const root = this.roots.find((each) => holds(each, path));
    const key = JSON.stringify([path, this.inProjectScript]);
    if (!root || this.seen.has(key) || this.found.size >= MAX_FILES) return;
    if (this.inProjectScript && !PACKAGE_SCRIPT.test(path) && PROJECT_CODE.test(relative(root, path))) return;
    this.seen.add(key);
    this.found.add(path);
    if (!path.includes(`${sep}node_modules${sep}`)) this.inScript(path, folders);
  }

  private inScript(path: string, folders: string[]): void {
    const [text, own] = [textOf(path), dirname(path)];
    const language = extname(path) || (/^#!.*\b(node|python)/.exec(text)?.[1] ?? ".sh");
    const imports = (pattern: RegExp): string[] =>
      this.inProjectScript ? [] : [...text.matchAll(pattern)].map(([, name = ""]) => name);
    if (/^(?:\.[cm]?[jt]sx?|node)$/.test(language)) {
      const spellings = (name: string): string[] => ["", ".js", ".ts", "/index.js"].map((end) => name + end);
      this.addExisting(imports(JS_IMPORT).flatMap(spellings), [own]);
    } else if (/^(?:\.py|python)$/.test(language)) {
      const modules = imports(PYTHON_IMPORT).map((name) => name.replaceAll(".", "/"));
      this.addExisting(
        modules.flatMap((name) => [`${name}.py`, `${name}/__init__.py`]),
        [own],
      );
    } else if (/^\.(?:(?:ba|z)?sh|ps1|bat|cmd)$/.test(language) && !text.includes("\0")) {
      this.inCommandLine(text, [...new Set([...folders.slice(0, 2), own])]);
    }
  }
}

/**
 * The files under `roots` that a command runs, and those that they run or import in turn. Some may not exist.
 * `command` is a shell command line, or a program and its arguments. Build files are those that npm, make and just read.
 */
export function scriptsOf(
  command: string | string[],
  cwd: string,
  roots: string[],
  { viaBuildFiles = true } = {},
): string[] {
  const search = new Search(roots, viaBuildFiles);
  const quoted = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;
  search.inCommandLine(Array.isArray(command) ? command.map(quoted).join(" ") : command, [cwd]);
  return [...search.found];
}
