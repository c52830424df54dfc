// Diffs and status, in which a moved file appears once.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "#kernel/api";
import type { Git, GitDiff, GitDiffOptions } from "#kernel/contracts/git";
import { type Place, withIntentToAdd } from "./intent-to-add.ts";

/** No configured program runs. */
const DIFF = [
  "diff",
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--relative",
  "--submodule=short",
  "--ignore-submodules=dirty",
];
/** Git reads each untracked file that may be the new side of a move. */
const MAX_CANDIDATES = 2000;
const MAX_CANDIDATE_BYTES = 10 * 1024 ** 2;
/** These go on the command line, which is short on Windows. */
const MAX_OTHER_SIDES = 200;

type Options = GitDiffOptions & { cwd: string };

interface Move {
  from: string;
  to: string;
  isUntracked: boolean;
}

interface Survey {
  moves: Move[];
  /** The changed files that are protected. */
  hidden: string[];
  /** Git's letter for each changed file, such as A or D. */
  letters: Map<string, string | undefined>;
}

const literal = (path: string): string => `:(literal)${path}`;
const excluded = (path: string): string => `:(exclude,literal)${path}`;
const untrackedIn = (moves: Move[]): string[] => moves.flatMap(({ to, isUntracked }) => (isUntracked ? to : []));

function comparesFiles(args: string[]): boolean {
  const commits = args.filter((arg) => !arg.startsWith("-")).flatMap((arg) => arg.split(/\.\.|\^[!@-]/));
  return commits.length < 2 && !args.includes("--cached") && !args.includes("--staged");
}

/** The untracked files, with those that have the name of a deleted file first. */
async function candidatesFor(git: Git, deleted: string[], { shows, cwd, signal }: Options): Promise<string[]> {
  const { fields } = await git.read(["ls-files", "-z", "--others", "--exclude-standard"], { cwd, signal });
  const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  const names = new Set(deleted.map(nameOf));
  return [...new Set([...fields.filter((path) => names.has(nameOf(path))), ...fields])]
    .slice(0, MAX_CANDIDATES)
    .filter((path) => !path.endsWith("/") && shows(path))
    .filter((path) => (ifPresent(() => lstatSync(join(cwd, path)).size) ?? Infinity) <= MAX_CANDIDATE_BYTES);
}

/** A protected file is never paired, so that its content cannot show under another name. */
async function survey(git: Git, args: string[], options: Options): Promise<Survey> {
  const { shows, cwd, env, signal } = options;
  const list = async (flags: string[], place: Place, hidden: string[] = []): Promise<string[]> =>
    (await git.read([...DIFF, "--name-status", "-z", ...flags, ...args, "--", ".", ...hidden.map(excluded)], place))
      .fields;
  const listed = await list(["--no-renames"], { cwd, env, signal });
  const changes = listed.flatMap((path, index) => (index % 2 ? { path, letter: listed[index - 1] } : []));
  const hidden = changes.flatMap(({ path }) => (shows(path) ? [] : path));
  const letters = new Map(changes.map(({ path, letter }) => [path, letter]));
  const deleted = changes.flatMap(({ path, letter }) => (letter === "D" ? path : []));
  if (!deleted.length) return { moves: [], hidden, letters };
  const untracked = new Set(comparesFiles(args) ? await candidatesFor(git, deleted, options) : []);
  const fields = await withIntentToAdd(git, [...untracked], { cwd, env, signal }, (place) =>
    list(["--find-renames", "--diff-filter=R"], place, hidden),
  );
  const moves = fields.flatMap((to, index) =>
    index % 3 === 2 ? { from: fields[index - 1] ?? "", to, isUntracked: untracked.has(to) } : [],
  );
  return { moves, hidden, letters };
}

/** Reads `--numstat -z`, where a move has its two paths in fields of their own. */
function filesIn(fields: string[]): GitDiff["files"] {
  const files: GitDiff["files"] = [];
  for (let at = 0; at < fields.length; at++) {
    const [added, removed, ...name] = (fields[at] ?? "").split("\t");
    const path = name.join("\t");
    const paths = path ? { path } : { movedFrom: fields[++at], path: fields[++at] ?? "" };
    files.push({ ...paths, added: Number(added) || 0, removed: Number(removed) || 0 });
  }
  return files;
}

export async function diff(git: Git, args: string[], options: Options): Promise<GitDiff> {
  const { path = ".", cwd, env, signal } = options;
  // Outside a repository, git diff would compare any two files.
  await git.run(["rev-parse", "--git-dir"], { cwd, signal });
  const isAsked = (name: string): boolean => path === "." || `${name}/`.startsWith(`${path}/`);
  const found = await survey(git, args, options);
  const moves = found.moves.filter(({ from, to }) => isAsked(from) || isAsked(to));
  const otherSides = moves.flatMap(({ from, to }) => [from, to]).filter((name) => !isAsked(name));
  const wanted = [path, ...otherSides.slice(0, MAX_OTHER_SIDES)].map(literal);
  return withIntentToAdd(git, untrackedIn(moves), { cwd, env, signal }, async (place) => {
    const ask = (flags: string[], paths: string[]): ReturnType<Git["read"]> =>
      git.read([...DIFF, ...flags, ...args, "--", ...paths], place);
    const open = [...wanted, ...found.hidden.map(excluded)];
    const shown = filesIn((await ask(["--find-renames", "--numstat", "-z"], open)).fields);
    const all = found.hidden.length ? filesIn((await ask(["--no-renames", "--numstat", "-z"], wanted)).fields) : [];
    const withheld = all.filter((file) => found.hidden.includes(file.path));
    const files = [...shown, ...withheld].sort((a, b) => (a.path < b.path ? -1 : 1));
    const marked = (letter: string): string[] =>
      files.flatMap((file) => (!file.movedFrom && found.letters.get(file.path) === letter ? file.path : []));
    return {
      files,
      created: marked("A"),
      deleted: marked("D"),
      withheld: withheld.map((file) => file.path),
      patch: (await ask(["--find-renames", "--patch"], open)).text,
    };
  });
}

export async function status(git: Git, options: Options): Promise<string> {
  const { cwd, signal } = options;
  // Looking inside a submodule would run the programs that it configures.
  const args = ["status", "--short", "--branch", "--find-renames", "--ignore-submodules=dirty", "--", "."];
  const read = async (place: Place): Promise<string> => (await git.read(args, place)).text;
  const plain = await read({ cwd, signal });
  if (!/^.D /m.test(plain) || !/^\?\? /m.test(plain)) return plain;
  const untracked = untrackedIn((await survey(git, [], options)).moves);
  if (!untracked.length) return plain;
  const text = await withIntentToAdd(git, untracked, { cwd, signal }, read);
  return `${text}\nR in the second column is a move that is not staged. Its new path is untracked until you add it.`;
}
