import { outputFilterOf } from "#kernel/api";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { SHELL } from "#kernel/contracts/shell";
import type { ToolResult } from "#kernel/contracts/tools";
import type { GeneratedFiles } from "./generated-files.ts";

const CHECK_CHARS = 6000;
const NOT_FOUND = 127;

export interface CheckResult {
  passed: boolean;
  output: string;
  /** Its program is not installed. */
  isMissing: boolean;
}

/** The check runs code that the agent has just changed, so it is sandboxed as the agent's commands are. */
export async function runCheck(
  command: string,
  run: Run,
  signal: AbortSignal,
  generated?: GeneratedFiles,
): Promise<CheckResult> {
  const [shell, { root }] = [await run.scope.get(SHELL), await run.scope.get(WORKSPACE)];
  const context = { callId: "check", run, signal, output: (): void => undefined };
  const execute = (): Promise<ToolResult> => shell.execute(shell.argv(command), root, context);
  const { failed, text, details } = await (generated?.check(execute) ?? execute());
  signal.throwIfAborted();
  // No edit installs a program, though one can write a script that the check names by its path.
  const isMissing =
    details?.exitCode === NOT_FOUND &&
    command.match(/[^\s;&|()]+/g)?.some((word) => text.includes(`${word}: command not found`)) === true;
  return { passed: !failed, output: (await outputFilterOf(run))(text).slice(-CHECK_CHARS), isMissing };
}
