// Merges a run's work into the user's folder: its branch, and the ignored files that it wrote.
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { ifPresent, SleepyError } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import type { Workspace } from "#kernel/contracts/kernel";
import type { TaskRun } from "#kernel/contracts/tasks";
import { type Worktree, WORKTREES } from "#kernel/contracts/worktrees";
import { showAction } from "./actions.ts";
import { keepWork, removeWork } from "./checkout.ts";
import { GeneratedFiles } from "./generated-files.ts";
import { offBranchOf } from "./off-branch.ts";

/** As in git. */
const SHORTEST_ID = 4;

/** Says whether `target` now has the content of `source`. It never replaces a file. */
function copyIfAbsent(source: string, target: string): boolean {
  const [from, to] = [fs.lstatSync(source), ifPresent(() => fs.lstatSync(target))];
  if (!from.isFile()) return false;
  try {
    if (to) return to.isFile() && to.size === from.size && fs.readFileSync(source).equals(fs.readFileSync(target));
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.copyFileSync(source, target, fs.constants.COPYFILE_EXCL);
    return true;
  } catch {
    // The file stays in the run's folder, and the user is told so.
    return false;
  }
}

/** Configuration and credentials stay behind, since no diff has shown what they contain. Returns the files that moved. */
async function moveIgnored(
  ignored: string[],
  { path: top, folder }: Worktree,
  workspace: Workspace,
): Promise<string[]> {
  const paths = await workspace.get(PATHS);
  const moved: string[] = [];
  for (const path of ignored) {
    const source = join(top, path);
    const target = paths.classify(join(workspace.root, relative(folder, source)), { keepLink: true });
    if (target.class !== "workspace" || !copyIfAbsent(source, target.absolute)) continue;
    fs.rmSync(source);
    moved.push(path);
  }
  return moved;
}

/** A task's name means its newest run, which may have come after the user looked. */
export function refuseIfAnotherWasShown(run: TaskRun, runs: TaskRun[]): void {
  const shown = runs.find((each) => each.shown && each.worktree && !each.review);
  if (shown && !run.shown)
    throw new SleepyError({
      code: "tasks.changed",
      problem: `Nothing was merged. You reviewed ${shown.id}, but the newest run of ${run.name} is ${run.id}.`,
      next: "Pass the id of the run that you want to merge.",
    });
}

/** The run's folder is removed, unless it still contains work. */
export async function mergeWork(run: TaskRun, workspace: Workspace, reviewed?: string): Promise<void> {
  const problem = run.review ? `${run.id} was already ${run.review}.` : `${run.id} has no branch to merge.`;
  const noBranch = new SleepyError({ code: "usage.no-branch", problem });
  if (!run.worktree) throw noBranch;
  const worktrees = await workspace.get(WORKTREES);
  // A run that was killed has shown nothing yet. Older records list the files but not the commit.
  const shownCommit =
    reviewed ?? run.commit ?? ((run.files ?? run.shown) && (await worktrees.diff(run.worktree)).commit);
  const shownIgnored = new Set(run.offBranch?.ignored);
  const generated = await GeneratedFiles.of(run.worktree, workspace);
  await keepWork(run, workspace, generated);
  if (!run.worktree) throw noBranch;
  const ignored = run.offBranch?.ignored ?? [];
  const isShown = !!shownCommit && shownCommit.length >= SHORTEST_ID && !!run.commit?.startsWith(shownCommit);
  const orWrongId = reviewed && !isShown ? `, or the commit id is wrong. Its last commit is ${run.commit}` : "";
  if (shownCommit && (!isShown || ignored.some((path) => !shownIgnored.has(path))))
    throw new SleepyError({
      code: "tasks.changed",
      problem: `Nothing was merged, because the work of ${run.id} has changed since it was last shown${orWrongId}.`,
      next: "Review the run, then merge again.",
      actions: [showAction(run.id)],
    });
  await worktrees.merge(run.worktree, { except: await generated.paths() });
  const moved = await moveIgnored(ignored, generated.worktree, workspace);
  run.copied = moved.length ? moved : undefined;
  run.offBranch = await offBranchOf(run, generated, workspace);
  if (!run.offBranch) await removeWork(run, workspace, generated);
  else if (!moved.length && !run.files?.length)
    throw new SleepyError({
      code: "tasks.nothing-merged",
      problem: [
        `Nothing was merged. ${run.id} has no commits.`,
        ignored.length &&
          `A merge does not replace your files or copy configuration, so these files were not copied: ${ignored.join(", ")}.`,
        run.offBranch.other.length && `A merge does not include ${run.offBranch.other.join(" or ")}.`,
      ]
        .filter(Boolean)
        .join(" "),
      next: `Copy what you need from ${run.offBranch.folder}, then discard the run.`,
      actions: [{ label: "Discard the run", command: ["tasks", "discard", run.id] }],
    });
}
