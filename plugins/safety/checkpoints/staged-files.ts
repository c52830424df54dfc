// An undone change must not stay staged unnoticed. Only what `stage` put in the index is taken out of it again.
import { join } from "node:path";
import type { FileChange, FileVersion, UndoReport } from "#kernel/contracts/changes";
import { type Git, GIT, type GitOptions } from "#kernel/contracts/git";
import { readIfPossible, type Store } from "./store.ts";

const NO_OBJECT = "";
const MAX_COMPARED_FILES = 50;

const recordPath = (store: Store): string => join(store.own, "staged");
const readRecord = (store: Store): Set<string> => new Set(readIfPossible(recordPath(store))?.toString().split("\0"));
const lineOf = (path: string, id: string): string => `${id} ${path}`;

export const objectId = (id: string): string => id.replace(/^0+$/, NO_OBJECT);

/** The id that git gives this version of a file. Undefined if its copy is gone. */
export async function objectIdOf(
  store: Store,
  git: Pick<Git, "run">,
  path: string,
  version: FileVersion | undefined,
): Promise<string | undefined> {
  if (!version) return NO_OBJECT;
  const input = store.get(version.hash);
  const filters = version.link ? "--no-filters" : `--path=${path}`;
  return input && (await git.run(["hash-object", "--stdin", filters], { input })).text;
}

/** The object id of each staged file of the workspace. */
async function stagedIds(git: Git): Promise<Map<string, string>> {
  const { fields } = await git.run(["diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--relative", "-z"]);
  return new Map(
    fields.flatMap((field, index) => (index % 2 ? [[field, objectId(fields[index - 1]?.split(" ")[3] ?? "")]] : [])),
  );
}

export async function rememberStaged(store: Store, git: Git, paths: string[]): Promise<void> {
  const [earlier, added] = [readRecord(store), new Set(paths)];
  const ours = [...(await stagedIds(git))].filter(([path, id]) => added.has(path) || earlier.has(lineOf(path, id)));
  store.write(recordPath(store), ours.map(([path, id]) => lineOf(path, id)).join("\0"));
}

export async function unstage(git: Git, paths: string[], index?: GitOptions): Promise<void> {
  const input = paths.map((path) => `:(literal)${path}\0`).join("");
  await git.run(["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { ...index, input });
}

/** `done` is what an undo did to the files. */
export async function followInIndex(
  store: Store,
  done: FileChange[],
): Promise<Pick<UndoReport, "unstaged" | "stillStaged">> {
  if (!done.length) return {};
  const git = await store.workspace.get(GIT);
  // There may be no git, or no repository.
  const staged = await stagedIds(git).catch(() => new Map<string, string>());
  const ours = readRecord(store);
  const [own, others] = [new Set<string>(), new Set<string>()];
  // Undo runs no program that the repository configures.
  const withoutFilters = { run: git.read.bind(git) };
  const touched = done.filter(({ path }) => staged.has(path));
  for (const { path, before, after } of touched) {
    const id = staged.get(path) ?? NO_OBJECT;
    const isStaged = async (version: FileVersion | undefined): Promise<boolean> =>
      (await objectIdOf(store, withoutFilters, path, version)) === id;
    // Each comparison starts git. Past the limit, a staged file counts as having the undone change.
    const isCompared = touched.length <= MAX_COMPARED_FILES;
    if (isCompared && (await isStaged(after))) continue;
    if (ours.has(lineOf(path, id))) own.add(path);
    else if (!isCompared || (await isStaged(before))) others.add(path);
  }
  // If another program has locked the index, the user is told instead.
  const isReset =
    own.size > 0 &&
    (await unstage(git, [...own]).then(
      () => true,
      () => false,
    ));
  const stillStaged = isReset ? [...others] : [...own, ...others];
  return { ...(isReset && { unstaged: [...own] }), ...(stillStaged.length > 0 && { stillStaged }) };
}
