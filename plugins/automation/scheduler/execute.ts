// Takes a run from its record to its outcome. Whatever goes wrong ends up in the record.
import { recordOf, SleepyError } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import type { RunOutcome } from "#kernel/contracts/events";
import { HOST, type Workspace } from "#kernel/contracts/kernel";
import { type Intent, type Session, SESSIONS } from "#kernel/contracts/sessions";
import type { TaskData, TaskRun, TaskRunOptions } from "#kernel/contracts/tasks";
import { keepWork, prepare, runOwn, wantsWorktree, worktreeFor } from "./checkout.ts";
import { Leftovers } from "./leftovers.ts";
import { OWNER } from "./owner.ts";
import { firstPrompt, Shift } from "./shift.ts";
import type { TaskTerms } from "./terms.ts";

/** The shell's statuses for a command that it could not find or start. */
const NOT_RUN = [126, 127];

export interface Job extends TaskRunOptions {
  run: TaskRun;
  task: TaskData;
  terms: TaskTerms;
  /** For a run that goes on. */
  intent?: Intent;
  save(): Promise<void>;
}

export async function execute(job: Job, home: Workspace): Promise<void> {
  const { run, terms } = job;
  const minutes = terms.maxMinutes;
  const [startedAt, used] = [performance.now(), (run.used ??= { cost: 0, steps: 0, milliseconds: 0 })];
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), Math.max(0, minutes * 60_000 - used.milliseconds));
  const signal = AbortSignal.any([stop.signal, ...(job.signal ? [job.signal] : [])]);
  try {
    if (await isWanted(job, home, signal)) conclude(run, await work(job, home, signal));
  } catch (error) {
    conclude(run, signal.aborted ? { status: "cancelled" } : { status: "failed", error: recordOf(error) });
  }
  clearTimeout(timer);
  used.milliseconds += Math.round(performance.now() - startedAt);
  if (stop.signal.aborted && run.status === "interrupted")
    conclude(run, {
      status: "paused",
      error: { code: "paused.time", problem: `The run reached its limit of ${minutes} minutes.` },
    });
  await keepWork(run, home).catch((error: unknown) => conclude(run, { status: "failed", error: recordOf(error) }));
  run.endedAt = Date.now();
}

function conclude(run: TaskRun, { status, error }: RunOutcome): void {
  const paused = error?.code === "paused.approval" ? "waiting" : "stopped";
  run.status = ({ done: "done", failed: "failed", cancelled: "interrupted", paused } as const)[status];
  // A pause's own advice is for a thread in this folder.
  run.error = error && (status === "paused" ? { code: error.code, problem: error.problem } : error);
}

async function isWanted({ run, task: { when } }: Job, home: Workspace, signal: AbortSignal): Promise<boolean> {
  if (!when || run.thread) return true;
  const { exitCode, output } = await runOwn(when, home.root, home, signal);
  if (NOT_RUN.includes(exitCode ?? 0))
    throw new SleepyError({
      code: "tasks.when-failed",
      problem: `"${when}" could not be run: ${output}`,
      next: "Check the command and the PATH.",
    });
  if (exitCode !== 0) Object.assign(run, { status: "skipped", summary: `"${when}" ended with status ${exitCode}.` });
  return exitCode === 0;
}

async function placeFor(job: Job, home: Workspace, signal: AbortSignal): Promise<Workspace> {
  const { run, task } = job;
  if (!(await wantsWorktree(task, home))) return home;
  const worktree = await worktreeFor(run, home);
  const { name, branch, folder } = worktree;
  Object.assign(run, { worktree: name, branch });
  await job.save();
  const leftovers = await Leftovers.of(name, home);
  if (!run.thread || !leftovers.isPrepared)
    await leftovers.setUp(() => prepare(task, worktree, home, signal), Boolean(run.thread));
  return (await home.get(HOST)).openWorkspace(folder, { configFrom: home.configRoot, flags: home.flags });
}

async function work(job: Job, home: Workspace, signal: AbortSignal): Promise<RunOutcome> {
  const { run, terms, onProgress } = job;
  const workspace = await placeFor(job, home, signal);
  const sessions = await workspace.get(SESSIONS);
  const options = { overrides: terms.overrides, owner: { kind: OWNER, id: run.id } };
  const session = run.thread ? sessions.open(run.thread, options) : sessions.create(options);
  job.onSession?.(session);
  const cancel = (): void => void session.send({ kind: "cancel" });
  signal.addEventListener("abort", cancel);
  let saving: Promise<unknown> | undefined;
  session.onEvent((event) => {
    if (event.type === "tool-start") onProgress?.(event.title);
    // Only a thread that has been written can be opened again.
    if (event.type === "user" && !run.thread)
      saving = ((run.thread = session.thread.id), job.save().catch(() => undefined));
  });
  try {
    const leftovers = run.worktree ? await Leftovers.of(run.worktree, home) : undefined;
    return await new Shift(run, terms, session, workspace, signal, leftovers).work(intentFor(job, session, workspace));
  } finally {
    await saving;
    signal.removeEventListener("abort", cancel);
    run.approval = session.state().approval?.request;
    if (workspace !== home) await workspace.dispose();
    else
      run.files = (await home.find(CHANGES))?.history(session.thread).every(({ steps }) => !steps.length)
        ? []
        : undefined;
  }
}

function intentFor({ run, task, terms, intent }: Job, session: Session, workspace: Workspace): Intent | undefined {
  if (!run.thread) return firstPrompt(task, terms, workspace, Boolean(run.worktree));
  const { approval, resumable } = session.state();
  // Another client may have answered it meanwhile.
  if (intent && (intent.kind !== "decide" || approval)) return intent;
  return resumable ? { kind: "resume" } : undefined;
}
