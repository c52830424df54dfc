import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import spawn from "cross-spawn";
import { codeOf, loadAll, messageOf, SleepyError } from "#kernel/api";
import type { Run } from "#kernel/contracts/runs";
import { type Launch, LAUNCH_WRAPPERS, SANDBOX } from "#kernel/contracts/shell";
import type { PreparedCall } from "#kernel/contracts/tools";
import { newMark } from "./process-tree.ts";
import { isSandboxed } from "./sandboxing.ts";
import { allowToOutlive, stopOnExit } from "./watchdog.ts";

/** A model's launch, as the sandbox and other wrappers change it. */
export async function applyLaunchWrappers(given: Launch, run: Run, call?: PreparedCall): Promise<Launch> {
  const mayLeave = call?.effects.some((effect) => effect.kind === "command" && effect.outsideSandbox);
  const sandboxed = !mayLeave && (await isSandboxed(run));
  if (sandboxed) await (await run.scope.get(SANDBOX)).check(run);
  let launch = given;
  for (const wrap of await loadAll(run.scope, LAUNCH_WRAPPERS)) launch = await wrap(launch, run, { sandboxed, call });
  return launch;
}

export interface MarkedProcess {
  child: ChildProcess;
  mark: string;
  /** After this, the process may outlive this one. */
  release: () => void;
}

export async function startMarked(launch: Launch, input: "ignore" | "pipe"): Promise<MarkedProcess> {
  const [program = "", ...args] = launch.argv;
  const mark = newMark();
  const release = (): void => allowToOutlive(mark);
  // The process runs before its id is known here.
  stopOnExit(mark);
  try {
    const child = spawn(program, args, {
      cwd: launch.cwd,
      env: { ...launch.env, PWD: launch.cwd, [mark]: "1" },
      // A session of its own has no terminal to prompt on, and can be signalled as a whole.
      detached: process.platform !== "win32",
      stdio: [input, "pipe", "pipe"],
      windowsHide: true,
    });
    if (child.pid === undefined) await once(child, "spawn");
    stopOnExit(mark, child.pid);
    return { child, mark, release };
  } catch (error) {
    release();
    throw cannotStart(launch, error);
  }
}

export function cannotStart({ argv: [program] }: Launch, cause: unknown): SleepyError {
  const next: Record<string, string> = {
    ENOENT: "Check that it is installed and on the PATH, and that the working folder exists.",
    E2BIG: "The command is too long: write it to a file and run that.",
  };
  return new SleepyError({
    code: "command.cannot-start",
    problem: `${program} could not be started (${messageOf(cause)}).`,
    next: next[codeOf(cause) ?? ""],
    cause,
  });
}
