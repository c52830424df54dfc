import { delimiter, join, relative, sep } from "node:path";
import { SleepyError } from "#kernel/api";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { mayRunProjectCode, SHELL, type Shell } from "#kernel/contracts/shell";
import type { Plan, ToolContext, ToolResult } from "#kernel/contracts/tools";
import { inBaseline } from "./baseline.ts";
import { type Check, checksFor } from "./checks.ts";
import {
  compareFailures,
  type Comparison,
  describeFailure,
  type Failure,
  failureOf,
  guessFailures,
  tailOf,
} from "./compare.ts";
import type { Edits } from "./edits.ts";
import type { TurnFiles } from "./turn-files.ts";

/** The shell's exit code for a program that is not installed. */
const NOT_FOUND = 127;
const MAY_CHANGE_PACKAGES = /generat|install|node_modules[\\/]\./i;

export async function planChecks(edits: Edits, run: Run): Promise<Plan> {
  const [{ root }, shell] = [await run.scope.get(WORKSPACE), await run.scope.get(SHELL)];
  const isAllowed = await mayRunProjectCode(run);
  const files = await edits.files();
  const turn = files.toCheck.length ? { edits, files } : undefined;
  const checks = await checksFor(turn ? files.toCheck : [root], run);
  if (!isAllowed || !checks.length)
    throw new SleepyError({
      code: "verify.no-checks",
      problem: isAllowed
        ? "No type check or lint command is known for these files."
        : "verify is available only in a folder that the user has trusted.",
      next: "You may run the checks with run_command.",
    });
  const sandboxed = (await shell.isSandboxed(run)) || undefined;
  return {
    title: `Check the edits with ${checks.map(({ command }) => command).join("; ")}`,
    effects: checks.map((check) => ({ kind: "command", ...check, shell: shell.kind, sandboxed })),
    timeoutSeconds: run.settings.get("autoVerifyTimeout"),
    execute: (context) => runChecks(checks, turn, root, context),
  };
}

/** Python imports the copy's code, and uv must not install the copy into the real virtualenv. */
function forBaseline(command: string, pythonPath: string[], shell: Shell): string {
  const isBash = shell.kind === "bash";
  const path = shell.quote(pythonPath.join(delimiter) + delimiter);
  return [
    isBash ? "export UV_NO_SYNC=1" : "$env:UV_NO_SYNC = 1",
    ...(pythonPath.length
      ? [isBash ? `export PYTHONPATH=${path}"$PYTHONPATH"` : `$env:PYTHONPATH = ${path} + $env:PYTHONPATH`]
      : []),
    command,
  ].join("; ");
}

async function runChecks(
  checks: Check[],
  turn: { edits: Edits; files: TurnFiles } | undefined,
  root: string,
  context: ToolContext,
): Promise<ToolResult> {
  const shell = await context.run.scope.get(SHELL);
  const runIn = async (top: string, { command, cwd }: Check): Promise<Failure | "passed" | { skipped: string }> => {
    const folder = join(top, relative(root, cwd));
    const result = context.signal.aborted ? undefined : await shell.outputOf(command, folder, context);
    if (!result || result.exitCode === null) return { skipped: `${command} did not finish.` };
    if (result.exitCode === NOT_FOUND) return { skipped: `${command} could not run: ${tailOf(result.output, 1)}` };
    return result.exitCode ? failureOf(result.output.replaceAll(top + sep, ""), folder) : "passed";
  };
  const notes: string[] = [];
  const failures = new Map<Check, Failure>();
  for (const check of checks) {
    const result = await runIn(root, check);
    if (result === "passed") continue;
    if ("skipped" in result) notes.push(result.skipped);
    else failures.set(check, result);
  }
  // Most edits are clean, so the cost of a baseline is paid only after a failure.
  const unknown = [...failures.keys()].filter((check) => !turn?.edits.baselines.has(JSON.stringify(check)));
  if (turn && unknown.length)
    await inBaseline(turn.files.originals, context, async (copy, pythonPath) => {
      for (const check of unknown) {
        const result = await runIn(copy, { ...check, command: forBaseline(check.command, pythonPath, shell) });
        if (result === "passed" || "output" in result) turn.edits.baselines.set(JSON.stringify(check), result);
      }
      // The comparison below says that the cause is not known.
    }).catch(() => undefined);
  // The copy shares the installed packages. What a check generates there must come from the present files again.
  for (const check of turn ? unknown : [])
    if (MAY_CHANGE_PACKAGES.test(failures.get(check)?.output ?? "")) await runIn(root, check);

  const problems = [...failures].flatMap(([check, failure]) => {
    const before = turn?.edits.baselines.get(JSON.stringify(check));
    const { introduced, cause }: Comparison =
      !turn || before === "passed"
        ? { introduced: describeFailure(failure) }
        : before
          ? compareFailures(failure, before, turn.files)
          : guessFailures(failure, turn.files);
    if (cause) notes.push(`${check.command} fails. ${cause}`);
    return introduced ? [`${check.command}:\n${introduced}`] : [];
  });
  const hasProblems = problems.length > 0;
  turn?.edits.commandsRan(turn.files, hasProblems);
  const text = [...problems, ...notes].join("\n\n");
  return { text: text || "The checks passed.", failed: text !== "", details: { hasProblems } };
}
