// Gives a new thread an isolated checkout, and removes it again if the thread never gets a message.
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, ifPresent, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import type { Workspace } from "#kernel/contracts/kernel";
import { LOCKS } from "#kernel/contracts/locks";
import { THREADS } from "#kernel/contracts/threads";
import { USER_COMMANDS } from "#kernel/contracts/user-commands";
import { type Install, type Worktree, WORKTREES } from "#kernel/contracts/worktrees";
import { inWorkspaceAt } from "./other-workspace.ts";

/** Beside the checkouts. It has a folder for each one that a chat was opened in, with a lock while that chat is open. */
const OPENED = ".opened";
const OUTPUT_CHARS = 2000;

const lockIn = (marker: string): string => join(marker, "lock");

async function removeIfUnused(marker: string, origin: Workspace): Promise<void> {
  const [name, worktrees] = [basename(marker), await origin.get(WORKTREES)];
  try {
    const { folder, ahead } = await worktrees.get(name);
    const hasThread = async (checkout: Workspace): Promise<boolean> => (await checkout.get(THREADS)).logs().length > 0;
    // Git does not protect an ignored file that the user has put there, such as .env.
    const hasWork = ahead || (await worktrees.ignored?.(name))?.length;
    if (!hasWork && !(existsSync(folder) && (await inWorkspaceAt(folder, origin, hasThread))))
      await worktrees.remove(name);
  } catch (error) {
    // The user has removed it already, or has worked in it by hand.
    if (!/^(usage\.no-worktree|worktree\.)/.test(codeOf(error) ?? "")) throw error;
  }
  rmSync(marker, { recursive: true, force: true });
}

export async function startThread({ workspace, changesFolder, dialogs, signal }: CommandInput): Promise<CommandResult> {
  if (!changesFolder)
    throw new SleepyError({
      code: "usage.fixed-folder",
      problem: "This chat cannot move to another folder.",
      next: "Create a worktree with /worktrees new NAME, and open its folder.",
    });
  const { root, configRoot } = workspace;
  if (root !== configRoot)
    throw new SleepyError({
      code: "usage.fixed-folder",
      problem: "This chat already works in a checkout of its own.",
      next: `To start another one, open a chat in ${configRoot}.`,
    });
  const [worktrees, locks] = [await workspace.get(WORKTREES), await workspace.get(LOCKS)];
  dialogs.progress("Making a checkout…");
  const worktree = await worktrees.create(`thread-${randomBytes(3).toString("hex")}`, { isolated: true });
  const { name, path, folder } = worktree;
  const markers = join(dirname(path), OPENED);
  const marker = join(markers, name);
  const lock = await locks.acquire(lockIn(marker));
  // A process that was killed could not clean up.
  for (const other of ifPresent(() => readdirSync(markers)) ?? [])
    if (!locks.holder(lockIn(join(markers, other)))) await removeIfUnused(join(markers, other), workspace);
  // An install runs the repository's code and can take minutes, so the user or the agent starts it.
  let install: Install | undefined;
  await worktrees.installDependencies?.(name, async (needed) => void (install = needed));
  const leave = async (): Promise<void> => {
    await removeIfUnused(marker, workspace);
    if ("release" in lock) lock.release();
  };
  if (signal.aborted) {
    await leave();
    return { text: "No checkout was made.", exitCode: 1 };
  }
  const text = `This thread works in its own checkout, ${name}. It starts from your last commit, without your uncommitted changes.`;
  return {
    text: text + (install ? " Its packages are not installed yet." : ""),
    actions: install ? [{ label: `Run ${install.command}`, command: ["worktrees", "install", name] }] : [],
    json: worktree,
    startIn: { folder, leave },
  };
}

export async function installPackages({ workspace, args, dialogs, signal }: CommandInput): Promise<CommandResult> {
  const [name = ""] = args;
  let text = `${name} has no lockfile to install packages from.`;
  const run = async ({ command, cwd }: Install): Promise<void> => {
    dialogs.progress(`Running ${command}…`);
    let output = "";
    const onOutput = (more: string): void => void (output = (output + more).slice(-OUTPUT_CHARS));
    const { failure } = await inWorkspaceAt(cwd, workspace, async (checkout) =>
      (await checkout.get(USER_COMMANDS)).run(command, { signal, onOutput }),
    );
    if (failure)
      throw new SleepyError({
        code: "worktree.install-failed",
        problem: `"${command}" failed. ${failure}.\n${output.trim()}`,
        next: "Fix the problem, then install again.",
      });
    text = `Installed the packages of ${name}.`;
  };
  await (await workspace.get(WORKTREES)).installDependencies?.(name, run);
  return { text };
}

export async function refuseIfRunning({ name, folder }: Worktree, workspace: Workspace): Promise<void> {
  const isRunning = async (checkout: Workspace): Promise<boolean> => {
    const threads = await checkout.get(THREADS);
    return threads.list().some(({ id, status }) => status !== "done" && threads.open(id).writtenBy());
  };
  if (existsSync(folder) && (await inWorkspaceAt(folder, workspace, isRunning)))
    throw new SleepyError({
      code: "thread.busy",
      problem: `A thread is running in ${name}.`,
      next: "Stop it or wait for it, then try again.",
    });
}
