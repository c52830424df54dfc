// An install runs the repository's code. So it is one of the call's effects, and runs as the subagent's commands do.
import { matchesWildcard, messageOf } from "#kernel/api";
import type { Agent } from "#kernel/contracts/agents";
import type { Run } from "#kernel/contracts/runs";
import type { Session } from "#kernel/contracts/sessions";
import { SHELL } from "#kernel/contracts/shell";
import type { CommandEffect, ToolContext } from "#kernel/contracts/tools";
import { type Install, WORKTREES } from "#kernel/contracts/worktrees";

const INSTALL_MS = 10 * 60 * 1000;
const OUTPUT_CHARS = 1500;

export const runsCommands = ({ tools }: Agent): boolean =>
  !tools || ["run_command", "run_tests"].some((name) => tools.some((pattern) => matchesWildcard(name, pattern)));

export async function installEffect(run: Run): Promise<CommandEffect | undefined> {
  const worktrees = await run.scope.get(WORKTREES);
  const install = (await worktrees.available()) ? await worktrees.plannedInstall?.() : undefined;
  if (!install) return undefined;
  const shell = await run.scope.get(SHELL);
  return { kind: "command", ...install, shell: shell.kind, sandboxed: (await shell.isSandboxed(run)) || undefined };
}

async function install({ command, cwd }: Install, run: Run, call: ToolContext): Promise<void> {
  const shell = await run.scope.get(SHELL);
  const allowed = call.call?.effects.find((effect) => effect.kind === "command");
  if (allowed?.command !== command || (allowed.sandboxed && !(await shell.isSandboxed(run))))
    throw new Error(`"${command}" was not run.`);
  call.output(`${run.agent.name}: Run ${command}\n`);
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(INSTALL_MS)]);
  const context = { callId: call.callId, run, signal, output: () => undefined };
  const { text, failed } = await shell.execute(shell.argv(command), cwd, context);
  if (failed) throw new Error(`"${command}" failed:\n${text.slice(-OUTPUT_CHARS)}`);
}

/** Returns what went wrong, if anything did. The subagent may be able to work without the packages, or to fix that. */
export async function installDependencies(
  worktree: string,
  session: Session,
  call: ToolContext,
): Promise<string | undefined> {
  const worktrees = await call.run.scope.get(WORKTREES);
  try {
    await worktrees.installDependencies?.(worktree, (each) => session.withRun((run) => install(each, run, call)));
    return undefined;
  } catch (error) {
    call.signal.throwIfAborted();
    return `The dependencies are not installed in the worktree. ${messageOf(error)}`;
  }
}
