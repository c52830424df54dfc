// Gives a run its worktree, and afterwards turns what it did into a branch.
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, SleepyError } from "#kernel/api";
import { GIT, type Git, WITHOUT_GIT_LOCATION } from "#kernel/contracts/git";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import { REDACTION } from "#kernel/contracts/redaction";
import { SECRETS } from "#kernel/contracts/secrets";
import { type ScriptResult, SHELL } from "#kernel/contracts/shell";
import type { TaskData, TaskRun } from "#kernel/contracts/tasks";
import { type Install, type Worktree, WORKTREES } from "#kernel/contracts/worktrees";
import { commitMessage, type Drafter, isUnfinishedCommit } from "./commit-message.ts";
import { changedNothing } from "./inbox.ts";
import { GeneratedFiles } from "./generated-files.ts";
import { keepBuildOutput, offBranchOf } from "./off-branch.ts";

/** The shell's statuses for a command that it could not find or start. */
const NOT_RUN = [126, 127];
const OUTPUT_CHARS = 2000;
/** The run's own time limit comes first. */
const DAY_SECONDS = 86_400;

async function withoutSecrets(text: string, workspace: Workspace): Promise<string> {
  const scope = await workspace.openRun();
  try {
    const redaction = await scope.find(REDACTION);
    redaction?.scan?.();
    const filter = redaction?.stream();
    return filter ? Buffer.concat([filter.push(Buffer.from(text)), filter.end()]).toString() : text;
  } finally {
    await scope.dispose();
  }
}

/** Runs one of the task's own commands without the provider keys, and returns the end of its output without secrets. */
async function runTaskCommand(
  command: string,
  cwd: string,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<Pick<ScriptResult, "exitCode"> & { output: string }> {
  const secrets = await workspace.get(SECRETS);
  const env = Object.fromEntries(secrets.keyVariables().map((name) => [name, undefined]));
  const { exitCode, stdout, stderr } = await (
    await workspace.get(SHELL)
  ).script(command, { cwd, env: { ...env, ...WITHOUT_GIT_LOCATION }, signal, timeoutSeconds: DAY_SECONDS });
  const output = await withoutSecrets(stdout + stderr, workspace);
  return { exitCode, output: output.trim().slice(-OUTPUT_CHARS) };
}

/** Runs a task's `when` command. Undefined if the run is wanted. */
export async function whySkipped(when: string, origin: Workspace, signal: AbortSignal): Promise<string | undefined> {
  const { exitCode, output } = await runTaskCommand(when, origin.root, origin, signal);
  if (NOT_RUN.includes(exitCode ?? 0))
    throw new SleepyError({
      code: "tasks.when-failed",
      problem: `"${when}" could not be run: ${output}`,
      next: "Check the command and the PATH.",
    });
  return exitCode === 0 ? undefined : `"${when}" exited with code ${exitCode}.`;
}

/** `folder` and those above it. */
function upwards(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];
}

/** If a repository cannot have a worktree, the task fails. It must not fall back to the user's own files. */
export async function wantsWorktree({ worktree }: Partial<TaskData>, workspace: Workspace): Promise<boolean> {
  if (worktree !== undefined) return worktree;
  const worktrees = await workspace.find(WORKTREES);
  if (!worktrees || !workspace.settings.get("worktrees")) return false;
  if (await worktrees.available()) return true;
  if (!upwards(workspace.root).some((folder) => existsSync(join(folder, ".git")))) return false;
  throw new SleepyError({
    code: "tasks.no-worktree",
    problem: "SleepyCode cannot create a worktree, because the repository has no commits or git cannot read it.",
    next: 'Check that "git log" works there, or set "worktree: false" to let the task work in the folder itself.',
  });
}

/** The agent does not know that its work was committed while it waited, and may be about to commit it or switch branch. */
async function undoUnfinishedCommit(run: TaskRun, { path: cwd }: Worktree, git: Git): Promise<void> {
  const { text } = await git.read(["rev-list", "-1", "--ignore-missing", "--format=%B", "HEAD", "--"], { cwd });
  const heading = `commit ${run.commit}\n`;
  if (text.startsWith(heading) && isUnfinishedCommit(text.slice(heading.length), run))
    await git.read(["update-ref", "HEAD", "HEAD^"], { cwd });
}

/** The run's worktree, which is made again if it was removed. */
export async function worktreeFor(run: TaskRun, workspace: Workspace): Promise<Worktree> {
  const worktrees = await workspace.get(WORKTREES);
  try {
    const worktree = await worktrees.get(run.id);
    // Without files, the commit at HEAD is not this run's.
    if (worktree.isolated && run.files?.length) await undoUnfinishedCommit(run, worktree, await workspace.get(GIT));
    return worktree;
  } catch (error) {
    if (codeOf(error) !== "usage.no-worktree") throw error;
    return worktrees.create(run.id, { isolated: true });
  }
}

export async function openCheckout({ folder }: Worktree, origin: Workspace): Promise<Workspace> {
  return (await origin.get(HOST)).openWorkspace(folder, { configFrom: origin.configRoot, flags: origin.flags });
}

export async function prepare(
  { copy = [], setup = true }: TaskData,
  worktree: Worktree,
  workspace: Workspace,
  signal: AbortSignal,
  onCommand?: (command: string) => void,
): Promise<void> {
  const { folder } = worktree;
  // Only ignored files, since any other would be committed as the run's work.
  const query = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...copy];
  for (const path of copy.length ? (await (await workspace.get(GIT)).read(query, { signal })).fields : [])
    cpSync(join(workspace.root, path), join(folder, path), { recursive: true, verbatimSymlinks: true });
  const runSetup = async ({ command, cwd }: Install): Promise<void> => {
    onCommand?.(command);
    const { exitCode, output } = await runTaskCommand(command, cwd, workspace, signal);
    if (exitCode !== 0)
      throw new SleepyError({
        code: "tasks.setup-failed",
        problem: `The setup command "${command}" failed:\n${output}`,
        next: 'Fix the command, or set "setup" in the task file.',
      });
  };
  if (setup === true) await (await workspace.get(WORKTREES)).installDependencies?.(worktree.name, runSetup);
  else if (setup) await runSetup({ command: setup, cwd: folder });
}

/** A run from an earlier release has a git worktree, where the agent may have checked out one of the user's branches. */
async function leaveUserBranch({ isolated, path: cwd, branch }: Worktree, workspace: Workspace): Promise<void> {
  if (isolated || !existsSync(cwd)) return;
  const git = await workspace.get(GIT);
  const { text: current } = await git.run(["branch", "--show-current"], { cwd });
  if (current && current !== branch) await git.run(["update-ref", "--no-deref", "HEAD", "HEAD"], { cwd });
}

/** Commits the work. If there is none and the run has ended, the worktree and branch are removed. */
export async function keepWork(
  run: TaskRun,
  workspace: Workspace,
  known?: GeneratedFiles,
  draft?: Drafter,
): Promise<void> {
  if (!run.worktree) return;
  const worktrees = await workspace.get(WORKTREES);
  const generated = known ?? (await GeneratedFiles.of(run.worktree, workspace));
  await leaveUserBranch(generated.worktree, workspace);
  const except = await generated.paths();
  await worktrees.commitAll(run.worktree, (diff) => commitMessage(run, diff, workspace, draft), except);
  const { files, commit } = await worktrees.diff(run.worktree);
  Object.assign(run, { files, commit, offBranch: await offBranchOf(run, generated, workspace) });
  if (changedNothing(run) && (run.status === "done" || run.status === "failed"))
    await removeWork(run, workspace, generated);
}

/** With "discard", work that is not committed is deleted too. */
export async function removeWork(run: TaskRun, workspace: Workspace, files: GeneratedFiles | "discard"): Promise<void> {
  if (!run.worktree) return;
  const worktrees = await workspace.get(WORKTREES);
  try {
    const discard = files === "discard";
    if (!discard) await keepBuildOutput(run, files, workspace);
    await worktrees.remove(run.worktree, { discard, except: discard ? [] : await files.paths() });
  } catch (error) {
    if (codeOf(error) !== "usage.no-worktree") throw error;
  }
  run.worktree = run.branch = run.commit = run.offBranch = undefined;
}
