// Takes a run from its record to its outcome. Whatever goes wrong ends up in the record.
import { recordOf } from "#kernel/api";
import { COMMIT_MESSAGES } from "#kernel/contracts/commit-messages";
import { MOVED_TO_BACKGROUND, type RunOutcome } from "#kernel/contracts/events";
import type { GitDiff } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Intent, type Session, type SessionOptions, SESSIONS } from "#kernel/contracts/sessions";
import { SPENDING } from "#kernel/contracts/spending";
import type { TaskData, TaskRun, TaskRunOptions, TaskStatus } from "#kernel/contracts/tasks";
import { keepWork, openCheckout, prepare, wantsWorktree, whySkipped, worktreeFor } from "./checkout.ts";
import type { Drafter } from "./commit-message.ts";
import { filesChangedBy } from "./folder-changes.ts";
import { GeneratedFiles } from "./generated-files.ts";
import { OWNER } from "./owner.ts";
import { firstPrompt, ROUNDING, TaskLoop } from "./task-loop.ts";
import type { TaskLimits } from "./limits.ts";

export interface Job extends TaskRunOptions {
  run: TaskRun;
  task: TaskData;
  limits: TaskLimits;
  /** For a run that continues. */
  intent?: Intent;
  save(): Promise<void>;
}

export async function execute(job: Job, origin: Workspace): Promise<void> {
  const { run, limits } = job;
  const minutes = limits.maxMinutes;
  const [startedAt, used] = [performance.now(), (run.used ??= { cost: 0, steps: 0, milliseconds: 0 })];
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), Math.max(0, minutes * 60_000 - used.milliseconds));
  const signal = AbortSignal.any([stop.signal, ...(job.signal ? [job.signal] : [])]);
  let generated: GeneratedFiles | undefined;
  try {
    if (await isWanted(job, origin, signal)) {
      generated = await openWorktree(job, origin);
      conclude(run, await work(job, origin, signal, generated));
    }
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
  const draft: Drafter = async (diff) =>
    generated && draftMessage(job, diff, generated, origin, signal).catch(() => undefined);
  await keepWork(run, origin, generated, draft).catch((error: unknown) =>
    conclude(run, { status: "failed", error: recordOf(error) }),
  );
  run.endedAt = Date.now();
}

/** A run that moves to a worker has neither failed nor reached a limit. */
const PAUSES: Partial<Record<string, TaskStatus>> = {
  "paused.approval": "waiting",
  [MOVED_TO_BACKGROUND]: "interrupted",
};

function conclude(run: TaskRun, { status, error }: RunOutcome): void {
  const paused = PAUSES[error?.code ?? ""] ?? "stopped";
  run.status = ({ done: "done", failed: "failed", cancelled: "interrupted", paused } as const)[status];
  // A pause's own advice is for a thread in this folder.
  run.error = error && (status === "paused" ? { code: error.code, problem: error.problem } : error);
}

async function isWanted({ run, task: { when } }: Job, origin: Workspace, signal: AbortSignal): Promise<boolean> {
  const summary = when && !run.thread ? await whySkipped(when, origin, signal) : undefined;
  if (summary) Object.assign(run, { status: "skipped", summary });
  return !summary;
}

/** Undefined for a task that works in the workspace itself. */
async function openWorktree(job: Job, origin: Workspace): Promise<GeneratedFiles | undefined> {
  if (!(await wantsWorktree(job.task, origin))) return undefined;
  const { name, branch } = await worktreeFor(job.run, origin);
  Object.assign(job.run, { worktree: name, branch });
  await job.save();
  return GeneratedFiles.of(name, origin);
}

async function setUp(
  { run, task }: Job,
  generated: GeneratedFiles,
  origin: Workspace,
  signal: AbortSignal,
): Promise<Workspace> {
  const { worktree } = generated;
  if (!run.thread || !generated.isPrepared)
    await generated.setUp(() => prepare(task, worktree, origin, signal), Boolean(run.thread));
  return openCheckout(generated.worktree, origin);
}

const sessionOptions = ({ run, limits }: Job): SessionOptions => ({
  overrides: limits.overrides,
  owner: { kind: OWNER, id: run.id },
});

/** It makes no request once the run's money or time is spent, or the model has failed. */
async function draftMessage(
  job: Job,
  diff: GitDiff,
  generated: GeneratedFiles,
  origin: Workspace,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { run, task, limits } = job;
  const { thread, used, summary, error } = run;
  if (!thread || !used || signal.aborted || used.cost + ROUNDING >= limits.maxCost || error?.code.startsWith("model."))
    return undefined;
  if (error?.code === MOVED_TO_BACKGROUND) return undefined;
  const workspace = await openCheckout(generated.worktree, origin);
  try {
    const [messages, spending] = [await workspace.find(COMMIT_MESSAGES), await workspace.find(SPENDING)];
    const session = (await workspace.get(SESSIONS)).open(thread, sessionOptions(job));
    const before = (await spending?.costOf(session.thread)) ?? 0;
    const request = { diff, prompts: [task.prompt], summary, isUnfinished: run.status !== "done", signal };
    const draft = await session.withRun(async (own) => messages?.draft(request, own));
    const cost = ((await spending?.costOf(session.thread)) ?? 0) - before;
    if (cost > 0) [used.cost, run.cost] = [used.cost + cost, (run.cost ?? 0) + cost];
    return draft?.problem ? undefined : draft?.message;
  } finally {
    await workspace.dispose();
  }
}

async function work(job: Job, origin: Workspace, signal: AbortSignal, generated?: GeneratedFiles): Promise<RunOutcome> {
  const { run, limits, onProgress } = job;
  const workspace = generated ? await setUp(job, generated, origin, signal) : origin;
  run.inFolder = !generated || undefined;
  const sessions = await workspace.get(SESSIONS);
  const options = sessionOptions(job);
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
    return await new TaskLoop(run, limits, session, workspace, signal, generated).work(
      intentFor(job, session, workspace),
    );
  } finally {
    await saving;
    signal.removeEventListener("abort", cancel);
    run.approval = session.state().approval?.request;
    if (workspace !== origin) await workspace.dispose();
    else run.files = await filesChangedBy(session.thread, origin);
  }
}

function intentFor({ run, task, limits, intent }: Job, session: Session, workspace: Workspace): Intent | undefined {
  if (!run.thread) return firstPrompt(task, limits, workspace, Boolean(run.worktree));
  const { approval, resumable } = session.state();
  // Another client may have answered it meanwhile.
  if (intent && (intent.kind !== "decide" || approval)) return intent;
  return resumable ? { kind: "resume" } : undefined;
}
