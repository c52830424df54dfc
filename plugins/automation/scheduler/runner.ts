// Decides under a task's lock whether it runs, and records that before anything starts.
// Each run also has a lock of its own, so that an earlier run can be reviewed while a later one is in progress.
import { actionSentence, SleepyError } from "#kernel/api";
import { MOVED_TO_BACKGROUND } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import type { Locks } from "#kernel/contracts/locks";
import type { Intent, Session } from "#kernel/contracts/sessions";
import type { TaskRun, TaskRunOptions } from "#kernel/contracts/tasks";
import type { Entry } from "./catalog.ts";
import { dueAt, latestCredible, type ScheduleProgress } from "./due.ts";
import { notifyOf } from "./notify.ts";
import { runIdOf, type TaskState, TaskStore } from "./store.ts";

/** Long enough for another process to find that nothing is due. */
const LOCK_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;

const isInProgress = ({ status }: TaskRun): boolean => status === "running";
const fingerprintOf = ({ data: { cron, every, at, timezone } }: Entry): string =>
  JSON.stringify([cron, every, at, timezone]);

function refuseIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new SleepyError({ code: "tasks.cancelled", problem: "The command was cancelled, and nothing was changed." });
}

export class Runner {
  /** For each run that this process is running, by its id. */
  readonly stoppers = new Map<string, () => void>();
  /** The sessions of those runs. Each promise settles when the run's outcome is recorded. */
  readonly sessions = new Map<Session, Promise<unknown>>();

  constructor(
    private readonly folder: string,
    private readonly workspace: Workspace,
    private readonly locks: Locks,
    private readonly onChange: () => void,
  ) {}

  storeOf(name: string): TaskStore {
    return TaskStore.of(this.folder, name);
  }

  pausedBecause({ name, data }: Entry): string | undefined {
    return data.enabled === false ? 'its file says "enabled: false".' : this.storeOf(name).pause().reason;
  }

  /** Undefined for a task that is new, or that has a new schedule. */
  progressOf(entry: Entry): ScheduleProgress | undefined {
    const [store, schedule, now] = [this.storeOf(entry.name), fingerprintOf(entry), Date.now()];
    const credible = (time = 0): number => (time <= latestCredible(now) ? time : 0);
    // The record is the claim: the state may not have followed it before a crash.
    const [claimed, savedAt] = [store.lastSlot(now), store.stateSavedAt()];
    const rebuilt: TaskState | undefined = savedAt ? { schedule, since: claimed ?? savedAt } : undefined;
    const state = store.state() ?? rebuilt;
    if (state?.schedule !== schedule || !credible(state.since)) return undefined;
    const through = Math.max(...[state.since, state.through, store.pause().resumedAt, claimed].map(credible));
    return { since: state.since, through, busyUntil: credible(state.busyUntil) };
  }

  /** Undefined when someone else holds the run. */
  withRun<Result>({ name, id }: TaskRun, work: () => Promise<Result>, waitMs = 0): Promise<Result | undefined> {
    return this.holding(this.storeOf(name).lockOf(id), waitMs, work);
  }

  /** Refuses while this run is in progress. Other runs of its task do not matter. */
  changeRun<Result>(run: TaskRun, options: TaskRunOptions, work: () => Promise<Result>): Promise<Result> {
    const isRunning = (): boolean => this.storeOf(run.name).run(run.id)?.status === "running";
    const unlessRunning = async (): Promise<Result | undefined> =>
      isRunning() ? undefined : (refuseIfCancelled(options.signal), work());
    return this.whenFree(run.id, options, isRunning, () => this.withRun(run, unlessRunning, 4 * LOCK_WAIT_MS));
  }

  /** Refuses while any run of the task is in progress. */
  exclusively<Result>(name: string, options: TaskRunOptions, work: () => Promise<Result>): Promise<Result> {
    const store = this.storeOf(name);
    const isRunning = (): boolean => store.runs().some(isInProgress);
    return this.whenFree(`The task "${name}"`, options, isRunning, () =>
      this.withIdleTask(store, () => (refuseIfCancelled(options.signal), work()), 4 * LOCK_WAIT_MS),
    );
  }

  /** A task's runs. Those whose process has died are first recorded as interrupted. */
  async runsOf(store: TaskStore): Promise<TaskRun[]> {
    const runs = store.runs();
    if (!runs.some(isInProgress)) return runs;
    // A new run has only its task's lock at first, and so has a run of an earlier release.
    await this.holding(store.lock, 0, () => this.markInterrupted(store));
    // If the newest run in progress has that lock, the others were continued, and each has a lock of its own.
    const [, ...continued] = runs.filter(isInProgress).sort((a, b) => b.startedAt - a.startedAt);
    await this.markInterrupted(store, continued);
    return store.runs();
  }

  runDue(entry: Entry, options: TaskRunOptions): Promise<TaskRun[] | undefined> {
    const { name, data: task, schedule } = entry;
    const store = this.storeOf(name);
    return this.withIdleTask(store, async () => {
      const [progress, now] = [this.progressOf(entry), Date.now()];
      // A new task has missed nothing, and nor has one that was turned off.
      if (!progress || task.enabled === false)
        await store.saveState({ schedule: task.enabled === false ? "" : fingerprintOf(entry), since: now });
      if (!progress || this.pausedBecause(entry) || options.signal?.aborted) return [];
      store.forgetMissedAfter(latestCredible(now));
      const due = dueAt(now, schedule, progress, task.missed);
      const occurrences: TaskRun[] = [
        ...due.passed.map((each) => ({ id: runIdOf(name, each.slot), name, startedAt: each.slot, ...each })),
        ...(due.run
          ? [{ id: runIdOf(name, due.run), name, status: "running" as const, slot: due.run, startedAt: now, task }]
          : []),
      ];
      // One that ran while the clock was ahead has its record already.
      const runs = occurrences.filter(({ id }) => !store.has(id));
      for (const run of runs) await this.save(run);
      const through = occurrences.at(-1)?.slot;
      if (through) await this.updateState(store, { ...progress, schedule: fingerprintOf(entry), through });
      const claimed = runs.find(({ status }) => status === "running");
      if (claimed) await this.start(claimed, options);
      store.prune();
      return runs;
    });
  }

  runNow({ name, data: task }: Entry, options: TaskRunOptions): Promise<TaskRun> {
    return this.exclusively(name, options, () =>
      this.start(
        { id: runIdOf(name, Date.now(), true), name, status: "running", startedAt: Date.now(), task },
        options,
      ),
    );
  }

  /** Call it with the run's lock held. */
  async perform(run: TaskRun, options: TaskRunOptions, intent?: Intent): Promise<TaskRun> {
    const { task, name } = run;
    if (!task)
      throw new SleepyError({
        code: "usage.never-ran",
        problem:
          run.status === "failed"
            ? `${run.id} cannot continue, because its record is damaged.`
            : `${run.id} never started.`,
        actions: [{ label: "Run the task now", command: ["tasks", "run", name] }],
      });
    const limits = await (await import("./limits.ts")).limitsOf(run, task, this.workspace);
    const goesOn = run.approval || run.error?.code === MOVED_TO_BACKGROUND;
    const used = goesOn && (!intent || intent.kind === "decide" || intent.kind === "resume") ? run.used : undefined;
    await this.save(
      Object.assign(run, { status: "running", used, error: undefined, approval: undefined, review: undefined }),
    );
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
    let own: Session | undefined;
    const onSession = (session: Session): void => {
      this.sessions.set(
        (own = session),
        recorded.catch(() => undefined),
      );
      options.onSession?.(session);
    };
    const job = { ...options, signal, onSession, run, task, limits, intent, save: () => this.save(run) };
    const { execute } = await import("./execute.ts");
    this.stoppers.set(run.id, () => stop.abort());
    const recorded = execute(job, this.workspace)
      .finally(() => (this.stoppers.delete(run.id), own && this.sessions.delete(own)))
      .then(() => this.save(run));
    await recorded;
    const paused = await this.countFailures(run);
    await notifyOf(run, paused, this.workspace);
    const resume = actionSentence({ label: "Resume it", command: ["tasks", "resume", name] });
    if (paused) options.onProgress?.(`The task ${name} is paused: ${paused} ${resume}`);
    return run;
  }

  async save(run: TaskRun): Promise<void> {
    await this.storeOf(run.name).save(run);
    this.onChange();
  }

  private start(run: TaskRun, options: TaskRunOptions): Promise<TaskRun> {
    const attempt = (): Promise<TaskRun | undefined> =>
      this.withRun(run, () => this.perform(run, options), LOCK_WAIT_MS);
    return this.whenFree(run.id, {}, () => false, attempt);
  }

  /** Undefined when someone else holds the task, or one of its runs is being continued. */
  private withIdleTask<Result>(
    store: TaskStore,
    work: () => Promise<Result>,
    waitMs = LOCK_WAIT_MS,
  ): Promise<Result | undefined> {
    return this.holding(store.lock, waitMs, async () => {
      await this.markInterrupted(store);
      return store.runs().some(isInProgress) ? undefined : work();
    });
  }

  /** Call it with the task's lock held, or with continued runs. A run in progress holds its own lock, so one that does not has died. */
  private async markInterrupted(store: TaskStore, runs = store.runs()): Promise<void> {
    const error = { code: "run.interrupted", problem: "The process stopped before the run finished." };
    for (const { id } of runs.filter(isInProgress))
      await this.holding(store.lockOf(id), 0, async () => {
        const run = store.run(id);
        if (run && isInProgress(run)) await this.save({ ...run, status: "interrupted", error });
      });
  }

  private async holding<Result>(
    folder: string,
    waitMs: number,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    const lock = await this.locks.acquire(folder, waitMs);
    if ("holder" in lock) return undefined;
    try {
      return await work();
    } finally {
      lock.release();
    }
  }

  /** Waits for short work, such as a view that reads a run's changes, but not for a run in progress. */
  private async whenFree<Result>(
    subject: string,
    { signal, onProgress }: TaskRunOptions,
    isRunning: () => boolean,
    attempt: () => Promise<Result | undefined>,
  ): Promise<Result> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    for (let tries = 1; performance.now() < deadline; tries++) {
      const result = await attempt();
      if (result !== undefined) return result;
      refuseIfCancelled(signal);
      if (isRunning()) break;
      if (tries === 1) onProgress?.("Waiting for another command or view to finish with this task.");
    }
    throw new SleepyError({
      code: "tasks.busy",
      problem: `${subject} is running.`,
      next: "Try again when it has finished.",
    });
  }

  private async countFailures({ name, status, endedAt }: TaskRun): Promise<string | undefined> {
    const store = this.storeOf(name);
    const before = store.state()?.failures ?? 0;
    const failures = status === "failed" || status === "stopped" ? before + 1 : status === "done" ? 0 : before;
    const isOver = failures >= this.workspace.settings.get("taskFailureLimit");
    await this.updateState(store, { busyUntil: endedAt, failures: isOver ? 0 : failures });
    if (!isOver) return undefined;
    const reason = `${failures} runs in a row failed. Fix the cause, then resume the task.`;
    await store.savePause(reason);
    return reason;
  }

  private updateState(store: TaskStore, change: Partial<TaskState>): Promise<void> {
    return store.saveState({ schedule: "", since: 0, ...store.state(), ...change });
  }
}
