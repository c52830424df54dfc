import { readFileSync, statSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { ifPresent, SleepyError } from "#kernel/api";
import { PATHS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { type Background, BACKGROUND_ACTION, SHELL, type Shell } from "#kernel/contracts/shell";
import type { Plan, ToolContext, ToolInputs } from "#kernel/contracts/tools";

/** Models often pass milliseconds, which must not turn into a limit of days. */
const MAX_TIMEOUT_SECONDS = 3600;

async function folderFor(cwd: string | undefined, run: Run): Promise<string> {
  if (!cwd) return (await run.scope.get(WORKSPACE)).root;
  const { absolute } = (await run.scope.get(PATHS)).admit(cwd);
  if (ifPresent(() => statSync(absolute))?.isDirectory()) return absolute;
  throw new SleepyError({
    code: "command.no-folder",
    problem: `${cwd} is not a folder.`,
    next: "Leave cwd out to start in the workspace root.",
  });
}

/** Sends errors down the same stream as output, so that the two stay in order. */
function withOneStream(command: string, shell: Shell): string[] {
  if (shell.kind !== "bash") return shell.argv(command);
  const [program = "", ...args] = shell.argv(command);
  // Node gives a child sockets, which Linux will not open by these names; `cat` puts a real pipe in between.
  if (process.platform === "linux" && program.endsWith("/bash") && /\/dev\/(?:std(?:out|err)|fd\/[12])/.test(command))
    return [...shell.argv('exec "$0" "$@" > >(exec cat) 2>&1'), program, ...args];
  return shell.argv(`exec 2>&1; ${command}`);
}

export async function planCommand(
  { command, cwd: given, timeout = 0, background, outside_sandbox: reason = "" }: ToolInputs["run_command"],
  run: Run,
): Promise<Plan> {
  if (!command.trim() || command.includes("\0"))
    throw new SleepyError({
      code: "command.invalid",
      problem: "The command is empty or contains a NUL character.",
      next: "Set command to the text to run.",
    });
  const shell = await run.scope.get(SHELL);
  const cwd = await folderFor(given, run);
  const [firstLine, ...more] = command.trim().split("\n");
  const longest = Math.max(MAX_TIMEOUT_SECONDS, run.settings.get("toolTimeoutSeconds"));
  const hasSandbox = await shell.isSandboxed(run);
  const outsideSandbox = (hasSandbox && reason.trim()) || undefined;
  const sandboxed = (hasSandbox && !outsideSandbox) || undefined;
  return {
    title: `Run ${firstLine}${more.length ? " …" : ""}${background ? " in the background" : ""}`,
    // An added key would change the fingerprint of a request that an earlier release left waiting.
    effects: [
      { kind: "command", command, cwd, shell: shell.kind, sandboxed, ...(outsideSandbox && { outsideSandbox }) },
    ],
    timeoutSeconds: background ? 0 : timeout > 0 ? Math.min(timeout, longest) : undefined,
    actions: background ? undefined : [BACKGROUND_ACTION],
    execute: (context) =>
      shell.execute(withOneStream(command, shell), cwd, context, { command, when: background ? "now" : "time-limit" }),
  };
}

export async function outputOf(
  command: string,
  cwd: string,
  context: ToolContext,
  when?: Background["when"],
): ReturnType<Shell["outputOf"]> {
  const shell = await context.run.scope.get(SHELL);
  const { text, details = {} } = await shell.execute(
    withOneStream(command, shell),
    cwd,
    context,
    when && { command, when },
  );
  const { outputFile, exitCode, job } = details as { outputFile?: string; exitCode: number | null; job?: number };
  if (job) return { output: text, exitCode, job };
  const output = outputFile
    ? stripVTControlCharacters(readFileSync(outputFile, "utf8"))
    : text.replace(/\n?\[(No output; e|E)xit code \d+\]$/, "");
  return { output, exitCode };
}
