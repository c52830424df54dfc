import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";
import { ifPresent, SleepyError } from "#kernel/api";
import { type FileVersion, HISTORY_ACTION, type Selection } from "#kernel/contracts/changes";
import { EDITOR_BUFFERS, isOpenEntry, PATHS } from "#kernel/contracts/files";
import { type Git, GIT, type GitDiff, type GitOptions } from "#kernel/contracts/git";
import type { Action } from "#kernel/contracts/problems";
import type { Thread } from "#kernel/contracts/threads";
import { type Entry, groupBy, ChangeLog } from "./change-log.ts";
import { reverseOne } from "./reverse.ts";
import { selectWithMoves } from "./selection.ts";
import { objectId, objectIdOf, rememberStaged, unstage } from "./staged-files.ts";
import { entryAt, type Store } from "./store.ts";

const MAX_KEEP_ACTIONS = 5;

const MAX_NAMES = 20;

interface Status {
  /** From the workspace root. Files elsewhere in the repository start with `:/`. */
  path: string;
  staged: boolean;
  head: string;
  index: string;
}

function names(paths: string[]): string {
  return (
    paths.slice(0, MAX_NAMES).join(", ") + (paths.length > MAX_NAMES ? ` and ${paths.length - MAX_NAMES} more` : "")
  );
}

async function statusOf(git: Git): Promise<Status[]> {
  const { status, text: prefix } = await git.run(["rev-parse", "--show-prefix"], { accept: [128] });
  if (status)
    throw new SleepyError({
      code: "review.no-repository",
      problem: "This folder is not in a git repository.",
      next: 'Run "git init" first.',
    });
  const { fields } = await git.run(["status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all"]);
  const merging = await git.run(["rev-parse", "--quiet", "--verify", "MERGE_HEAD"], { accept: [1] });
  if (!merging.status || fields.some((field) => field.startsWith("u")))
    throw new SleepyError({
      code: "review.merging",
      problem: "A merge is in progress.",
      next: "Finish or abort the merge with git first.",
    });
  return fields.flatMap((field) => {
    const [, mark = ".", head = "", index = "", path] =
      /^(?:\?|1 (.). \S+ \d+ \d+ \d+ (\w+) (\w+)) (.*)$/s.exec(field) ?? [];
    if (path === undefined) return [];
    const [headId = "", indexId = ""] = [head, index].map(objectId);
    return [
      {
        path: path.startsWith(prefix) ? path.slice(prefix.length) : `:/${path}`,
        staged: mark !== ".",
        head: headId,
        index: indexId,
      },
    ];
  });
}

/** The file's present version, and before it those that taking out the agent's changes leads to, newest last. */
function versionsOf(store: Store, path: string, entries: Entry[]): (FileVersion | undefined)[] {
  let version = store.capture(join(store.root, path));
  const versions = [version];
  for (const entry of entries.toReversed()) {
    const reversal = reverseOne(store, entry, version);
    if ("reason" in reversal) break;
    versions.unshift((version = reversal.version));
  }
  return versions;
}

/** Whether what is committed and what is staged differ from the file by the agent's changes alone, of any turn. */
async function isAgentsAlone(
  store: Store,
  git: Git,
  file: Status,
  entries: Entry[],
  changeLog: ChangeLog,
): Promise<boolean> {
  const { path, head, index } = file;
  const missing = new Set<string | undefined>([head, index]);
  for (const version of versionsOf(store, path, entries))
    if (missing.size) missing.delete(await objectIdOf(store, git, path, version));
  return !missing.size || (!missing.has(head) && (await hasUndoneContent(store, git, file, changeLog)));
}

/** Whether what is staged has been undone since. Undo keeps a copy of it, so staging over it loses nothing. */
async function hasUndoneContent(
  store: Store,
  git: Git,
  { path, index }: Status,
  { undos }: ChangeLog,
): Promise<boolean> {
  for (const { before } of undos.flatMap(({ files }) => files.filter((file) => file.path === path)))
    if ((await objectIdOf(store, git, path, before)) === index) return true;
  return false;
}

/** The `paths` that are uncommitted in a submodule or nested repository, which this repository's status omits. */
async function uncommittedInNested({ root }: Store, git: Git, paths: string[]): Promise<string[]> {
  const repositoryOf = (path: string): string => {
    const folder = posix.dirname(path);
    return folder === "." || entryAt(join(root, folder, ".git")) ? folder : repositoryOf(folder);
  };
  const found: string[] = [];
  for (const [folder, own] of groupBy(paths, repositoryOf)) {
    if (folder === ".") continue;
    const query = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
    const { fields } = await git.read(query, { cwd: join(root, folder) });
    const changed = new Set(fields.map((field) => `${folder}/${field.slice(3)}`));
    found.push(...own.filter((path) => changed.has(path)));
  }
  return found;
}

export async function stage(store: Store, thread: Thread, selection: Selection, index?: GitOptions): Promise<string[]> {
  const git = await store.workspace.get(GIT);
  const changeLog = new ChangeLog(thread);
  const { entries } = selectWithMoves(store, changeLog, {
    ...selection,
    turn: selection.turn ?? (selection.step ? undefined : "all"),
  });
  const changes = groupBy(
    entries.filter(({ disowned }) => !disowned),
    ({ path }) => path,
  );
  const status = await statusOf(git);
  const files = status.filter(({ path }) => changes.has(path));
  const paths = [...new Set(files.map(({ path }) => path))];
  const refuse = (code: string, culprits: string[], problem: string, next: string, actions?: Action[]): void => {
    if (culprits.length)
      throw new SleepyError({
        code: `review.${code}`,
        problem: `Nothing was staged. ${problem}: ${names(culprits)}.`,
        next,
        actions,
      });
  };
  refuse(
    "nested",
    await uncommittedInNested(store, git, [...changes.keys()]),
    "These files belong to a submodule or nested repository",
    "Commit them in that repository first, or select other files.",
  );
  if (!paths.length)
    throw new SleepyError({
      code: "review.nothing",
      problem: "The agent has no uncommitted changes here.",
      next: "Check the history to see what the agent changed.",
      actions: [HISTORY_ACTION],
    });

  const [unrelated, undone]: [string[], string[]] = [[], []];
  for (const file of status.filter(({ path, staged }) => staged && !changes.has(path)))
    ((await hasUndoneContent(store, git, file, changeLog)) ? undone : unrelated).push(file.path);
  refuse("unrelated", unrelated, "Unrelated files are already staged", "Commit or unstage them first.");
  // A file is staged whole, with the changes of other turns.
  const live = changeLog.liveByPath();
  const doubtful = paths.filter((path) => live.get(path)?.some(({ doubt, kept }) => doubt && !kept));
  const turn = ["--turn", "all"];
  refuse(
    "doubtful",
    doubtful,
    "These changes may be yours, not the agent's",
    "Review the changes, then keep them to confirm that they can be staged.",
    [
      { label: "Show the changes", command: ["diff", ...turn] },
      ...doubtful
        .slice(0, MAX_KEEP_ACTIONS)
        .map((path) => ({ label: `Keep ${path}`, command: ["keep", ...turn, `--file=${path}`] })),
    ],
  );
  const [buffers, unsaved] = [await store.workspace.find(EDITOR_BUFFERS), [] as string[]];
  for (const path of paths) if (await buffers?.unsaved(join(store.root, path))) unsaved.push(path);
  refuse("unsaved", unsaved, "These files have unsaved changes in the editor", "Save or revert them first.");
  const mixed: string[] = [];
  for (const file of files)
    if (!(await isAgentsAlone(store, git, file, live.get(file.path) ?? [], changeLog))) mixed.push(file.path);
  refuse(
    "mixed",
    mixed,
    "These files also contain uncommitted changes from before or after the task",
    'Stage the parts that you want with "git add -p".',
  );

  if (undone.length) await unstage(git, undone, index);
  await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    ...index,
    input: paths.map((path) => `${path}\0`).join(""),
  });
  if (!index) await rememberStaged(store, git, paths);
  return paths;
}

/** Stages into a copy of the index. */
export async function previewCommit(store: Store, thread: Thread, selection: Selection): Promise<GitDiff> {
  const [git, paths] = [await store.workspace.get(GIT), await store.workspace.get(PATHS)];
  const folder = mkdtempSync(join(tmpdir(), "sleepycode-index-"));
  try {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    const { text: index } = await git.run(["rev-parse", "--git-path", "index"], { accept: [128] });
    if (index) ifPresent(() => cpSync(resolve(store.root, index), env.GIT_INDEX_FILE, { preserveTimestamps: true }));
    await stage(store, thread, selection, { env, settings: { "core.splitIndex": "false" } });
    const shows = (path: string): boolean => isOpenEntry(paths, path);
    return await git.diff(["--cached"], { env, shows });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function commit(
  store: Store,
  thread: Thread,
  message: string,
  selection: Selection,
): Promise<{ commit: string; paths: string[] }> {
  if (!message.trim())
    throw new SleepyError({
      code: "usage.no-message",
      problem: "The commit message is empty.",
      next: "Enter a commit message.",
    });
  const paths = await stage(store, thread, selection);
  const git = await store.workspace.get(GIT);
  await git.run(["commit", "--quiet", "--file=-"], { input: message, hooks: true });
  return { commit: (await git.run(["rev-parse", "HEAD"])).text, paths };
}
