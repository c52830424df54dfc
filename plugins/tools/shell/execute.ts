import { SleepyError } from "#kernel/api";
import { REDACTION } from "#kernel/contracts/redaction";
import { SECRETS } from "#kernel/contracts/secrets";
import { pauseOf } from "#kernel/contracts/runs";
import type { Background, Launch } from "#kernel/contracts/shell";
import type { ToolContext, ToolResult } from "#kernel/contracts/tools";
import { Capture } from "./capture.ts";
import { commandEnvironment } from "./environment.ts";
import { JOB_TOOL, startNote } from "./job-notes.ts";
import { type Jobs, MAX_JOBS } from "./jobs.ts";
import { cannotStart, applyLaunchWrappers, startMarked } from "./launch.ts";
import { Lifetime } from "./lifetime.ts";
import { modelHas } from "./model-has.ts";
import { RunningCommand } from "./running-command.ts";

/** How long a call waits for a job to fail or to become ready. */
const START_SECONDS = 4;

export async function execute(
  given: Launch,
  context: ToolContext,
  jobs: Jobs,
  background?: Background,
): Promise<ToolResult> {
  if (background?.when === "now" && !jobs.hasRoom)
    throw new SleepyError({
      code: "jobs.too-many",
      problem: `${MAX_JOBS} background jobs are running, which is the limit.`,
      next: `Stop one with ${JOB_TOOL} first.`,
    });
  // Work outside the pipeline, such as a task's check, has no later call that could use what it started.
  const own = context.call ? undefined : new Lifetime();
  try {
    const command = await start(given, context, own ?? jobs.lifetimeOf(context.run));
    const result = await resultOf(command, context, jobs, background);
    if (command.failure) throw cannotStart(given, command.failure);
    if (command.hasLeftovers && !own) jobs.add(command, background?.command ?? given.argv.join(" "), context.run);
    return { ...result, details: { ...result.details, cwd: given.cwd } };
  } finally {
    await own?.end();
  }
}

async function start(given: Launch, { run, call, signal }: ToolContext, lifetime: Lifetime): Promise<RunningCommand> {
  const redaction = await run.scope.find(REDACTION);
  const keys = (await run.scope.find(SECRETS))?.keyVariables() ?? [];
  const launch = await applyLaunchWrappers({ ...given, env: commandEnvironment(given.env, keys) }, run, call);
  signal.throwIfAborted();
  const started = await startMarked({ ...launch, env: { ...launch.env, ...lifetime.env } }, "ignore");
  const [maxChars, folder] = [run.settings.get("toolOutputMaxChars"), run.thread.blobFolder];
  return new RunningCommand(started, lifetime, () => new Capture(maxChars, folder), redaction);
}

async function resultOf(
  command: RunningCommand,
  context: ToolContext,
  jobs: Jobs,
  background: Background | undefined,
): Promise<ToolResult> {
  const { run } = context;
  const cause = await jobs.wait(command, context, {
    movable: Boolean(background),
    ...(background?.when === "now" && { seconds: START_SECONDS, untilReady: true }),
  });
  const hasTool = cause !== "ended" && (await modelHas(JOB_TOOL, run));
  // A model that could not stop the job is better off with the command stopped.
  const outlastsLimit = background?.when === "time-limit" && !run.signal.aborted && hasTool && jobs.hasRoom;
  if (cause === "signal" && !outlastsLimit) await command.stop();
  const { text, outputFile } = command.read();
  const withNote = (note: string): string => [text, note].filter(Boolean).join("\n");
  if (background && !command.hasEnded) {
    const job = jobs.add(command, background.command, run);
    const jobNote = startNote(job, cause, hasTool, run);
    return { text: withNote(jobNote), details: { job: job.id, jobNote, exitCode: null, outputFile } };
  }
  const exitCode = command.wasStopped ? null : command.child.exitCode;
  const note = command.wasStopped ? stopNote(context) : exitNote(command, text);
  return {
    text: withNote(note),
    failed: exitCode !== 0,
    details: { exitCode, outputFile, ...(exitCode && { exitNote: note }) },
  };
}

function stopNote({ run, signal }: ToolContext): string {
  if (pauseOf(run.signal)) return "[The command and its child processes were stopped.]";
  return signal.aborted && !run.signal.aborted
    ? "[Timed out. The command and its child processes were stopped. Set a longer timeout.]"
    : "[Cancelled. The command and its child processes were stopped.]";
}

function exitNote({ child, ending }: RunningCommand, output: string): string {
  if (child.exitCode !== 0) return `[${ending}]`;
  return output ? "" : "[No output; exit code 0]";
}
