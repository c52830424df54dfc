// A run without a worktree has no branch to compare, so its changes come from what undo has recorded.
import { codeOf } from "#kernel/api";
import { CHANGES, type ChangedFile } from "#kernel/contracts/changes";
import { diffText } from "#kernel/contracts/diff-text";
import { isOpenEntry, PATHS } from "#kernel/contracts/files";
import type { Workspace } from "#kernel/contracts/kernel";
import { withMovesOnce } from "#kernel/contracts/moves";
import type { TaskRun } from "#kernel/contracts/tasks";
import { type Thread, THREADS } from "#kernel/contracts/threads";
import type { ComparedFiles, PreviewedFile, WorktreeDiff } from "#kernel/contracts/worktrees";

type Change = ChangedFile & { isProtected: boolean };

/** Undefined when changes are not recorded. */
async function changesIn(thread: Thread, workspace: Workspace): Promise<Change[] | undefined> {
  const [changes, paths] = [await workspace.find(CHANGES), await workspace.get(PATHS)];
  if (!changes) return undefined;
  return withMovesOnce(await changes.files(thread, { turn: "all" })).map((file) => ({
    ...file,
    isProtected: ![file.path, file.movedFrom ?? file.path].every((path) => isOpenEntry(paths, path)),
  }));
}

async function changesOf({ thread }: TaskRun, workspace: Workspace): Promise<Change[]> {
  try {
    return (thread && (await changesIn((await workspace.get(THREADS)).open(thread), workspace))) || [];
  } catch (error) {
    // The user may have deleted the thread.
    if (codeOf(error) === "usage.unknown-thread") return [];
    throw error;
  }
}

const listed = (changes: Change[]): WorktreeDiff["files"] =>
  changes.map(({ path, added, removed, movedFrom }) => ({ path, added, removed, movedFrom }));

/** Undefined when they are not known. Such a run reaches the inbox, because it may have changed something. */
export async function filesChangedBy(thread: Thread, workspace: Workspace): Promise<TaskRun["files"]> {
  const changes = await changesIn(thread, workspace).catch(() => undefined);
  const turns = (await workspace.find(CHANGES))?.history(thread) ?? [];
  const hasUnrecorded = turns.some(({ steps }) => steps.some(({ uncovered }) => uncovered.length));
  return changes && (changes.length || !hasUnrecorded) ? listed(changes) : undefined;
}

export async function folderDiff(run: TaskRun, workspace: Workspace): Promise<WorktreeDiff> {
  const changes = await changesOf(run, workspace);
  const parts = changes.filter(({ isProtected }) => !isProtected).map(diffText);
  return { files: listed(changes), patch: parts.join("\n") };
}

export async function folderFiles(run: TaskRun, workspace: Workspace): Promise<ComparedFiles> {
  const empty = Buffer.alloc(0);
  const files = (await changesOf(run, workspace))
    .filter(({ opaque }) => opaque !== "expired")
    .map(({ path, movedFrom, before, beforeMove, after, isProtected }): PreviewedFile => {
      const old = beforeMove ?? before;
      return isProtected
        ? { path, movedFrom, before: old && empty, after: after && empty, withheld: "protected" }
        : { path, movedFrom, before: old, after };
    });
  return { root: workspace.root, files, more: 0 };
}
