// The work of a run that is not on its branch: ignored files, a stash, other branches.
import fs from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import type { Workspace } from "#kernel/contracts/kernel";
import { type TaskRun, TASKS } from "#kernel/contracts/tasks";
import { THREADS } from "#kernel/contracts/threads";
import { WORKTREES } from "#kernel/contracts/worktrees";
import type { GeneratedFiles } from "./generated-files.ts";
import { TaskStore } from "./store.ts";

/** Matches a path as far as the folder or file that builds and tests usually write. */
const BUILD_OUTPUT =
  /^(?:.*?\/)??(?:(?:dist|_?build|target|obj|coverage|htmlcov)\/|(?:(?:[^/]*-)?(?:debug|error)\.log|\.coverage\.[^/]*)$)/;

/** The paths of the agent's edits and the text of its commands. Undefined when the log cannot be read. */
async function callsOf({ thread }: TaskRun, workspace: Workspace): Promise<string | undefined> {
  try {
    const events = thread ? (await workspace.get(THREADS)).open(thread).events : [];
    // A subagent's calls are in a log of its own, and only its answer is here.
    return events
      .flatMap((event) => {
        if (event.type === "subagent-end") return event.text;
        if (event.type !== "tool-start") return [];
        return event.effects.map((effect) =>
          "diff" in effect ? effect.path : effect.kind === "command" ? effect.command : "",
        );
      })
      .join("\n");
  } catch {
    return undefined;
  }
}

/** What a build or a test run wrote on the way is work only if the task, the agent's calls or its answer mention it. */
async function withoutBuildOutput(
  paths: string[],
  run: TaskRun,
  { worktree }: GeneratedFiles,
  workspace: Workspace,
): Promise<string[]> {
  if (!paths.some((path) => BUILD_OUTPUT.test(path))) return paths;
  const calls = await callsOf(run, workspace);
  if (calls === undefined || !run.task) return paths;
  const [asked, said] = [run.task.prompt, `${calls}\n${run.summary ?? ""}`];
  // A later answer replaces the one that mentioned a file.
  const listed = new Set(run.offBranch?.ignored);
  return paths.filter((path) => {
    const own = relative(worktree.folder, join(worktree.path, path)).replaceAll(sep, "/");
    const place = BUILD_OUTPUT.exec(own)?.[0];
    return !place || listed.has(path) || asked.includes(place) || said.includes(own);
  });
}

export async function offBranchOf(
  run: TaskRun,
  generated: GeneratedFiles,
  workspace: Workspace,
): Promise<TaskRun["offBranch"]> {
  const { name, path: folder } = generated.worktree;
  const ignored = await withoutBuildOutput(await generated.ignoredWork(), run, generated, workspace);
  const other = (await (await workspace.get(WORKTREES)).offBranch?.(name))?.other ?? [];
  return ignored.length || other.length ? { folder, ignored, other } : undefined;
}

/** Build output is recognised only by its name, so it is kept for a while after the run's folder is removed. */
export async function keepBuildOutput(run: TaskRun, generated: GeneratedFiles, workspace: Workspace): Promise<void> {
  const paths = await generated.ignoredWork();
  if (!paths.length) return;
  const store = TaskStore.of((await workspace.get(TASKS)).folder, run.name);
  run.buildOutput = store.outputFolder(run.id);
  for (const path of paths) {
    const target = join(run.buildOutput, path);
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.renameSync(join(generated.worktree.path, path), target);
  }
  await store.pruneOutput();
}
