// Sleeps until a task is due, and starts it.
import { actionSentence, actionsOf, formatProblem, messageOf } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { NOTIFIER } from "#kernel/contracts/notifications";
import type { TaskRun, TaskRunOptions } from "#kernel/contracts/tasks";
import type { Catalog, Entry } from "./catalog.ts";
import type { Runner } from "./runner.ts";
import { headlineOf } from "./text.ts";

/** Timers stand still while a machine sleeps, and another process may resume a task. */
const LONGEST_SLEEP_MS = 30_000;
const BUSY_RETRY_MS = 2000;

export class Clock {
  /** When to check each task next. A task that is absent is checked now. */
  private readonly wakes = new Map<string, number>();
  private readonly working = new Map<string, Promise<unknown>>();
  private reported?: Set<string>;
  private wake = (): void => undefined;

  constructor(
    private readonly runner: Runner,
    private readonly workspace: Workspace,
    private readonly catalog: () => Promise<Catalog>,
    private readonly options: TaskRunOptions,
  ) {}

  /** One pass over the tasks, a few at a time. */
  async tick(): Promise<TaskRun[]> {
    const waiting = (await this.entries()).values();
    const lane = async (): Promise<TaskRun[]> => {
      const runs: TaskRun[] = [];
      for (const entry of waiting) runs.push(...(await this.runIfDue(entry)));
      return runs;
    };
    return (await Promise.all(Array.from({ length: this.workspace.settings.get("maxConcurrentTasks") }, lane))).flat();
  }

  async serve(signal: AbortSignal): Promise<void> {
    let [isStale, lastPass] = [false, 0];
    const nudge = (): void => ((isStale = true), this.wake());
    const undo = this.workspace.onReload(() => (this.wakes.clear(), nudge()));
    signal.addEventListener("abort", nudge);
    while (!signal.aborted) {
      isStale = false;
      const idle = (await this.entries()).filter(({ name }) => !this.working.has(name));
      const now = Date.now();
      // The times were worked out by a clock that has since been set back.
      if (now < lastPass) this.wakes.clear();
      lastPass = now;
      const wakeOf = ({ name }: Entry): number => this.wakes.get(name) ?? 0;
      const due = idle.filter((entry) => wakeOf(entry) <= now).sort((a, b) => wakeOf(a) - wakeOf(b));
      for (const entry of due.slice(
        0,
        Math.max(0, this.workspace.settings.get("maxConcurrentTasks") - this.working.size),
      ))
        this.working.set(
          entry.name,
          this.runIfDue(entry).finally(() => (this.working.delete(entry.name), nudge())),
        );
      const delay = Math.min(LONGEST_SLEEP_MS, ...idle.map((entry) => wakeOf(entry) - now).filter((each) => each > 0));
      if (!isStale) await this.sleep(delay);
    }
    undo();
    await Promise.all(this.working.values());
  }

  private sleep(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.wake = () => (clearTimeout(timer), resolve());
    });
  }

  private async entries(): Promise<Entry[]> {
    const { entries, problems } = await this.catalog();
    const lines = problems.map((problem) =>
      [formatProblem(problem), ...actionsOf(problem).map(actionSentence)].join(" "),
    );
    for (const line of lines.filter((each) => !this.reported?.has(each))) {
      this.options.onProgress?.(`A task is not running. ${line}`);
      // It has just been saved, so someone is there to fix it.
      if (this.reported)
        void this.workspace.find(NOTIFIER).then(
          (notifier) => notifier?.notify("SleepyCode: a task will not run", line),
          () => undefined,
        );
    }
    this.reported = new Set(lines);
    return this.workspace.settings.get("tasksHooks") ? entries : [];
  }

  /** Runs the task if it is due, and works out when to check again. An error in one task does not affect the others. */
  private async runIfDue(entry: Entry): Promise<TaskRun[]> {
    const { runner, options } = this;
    const { name, data, schedule } = entry;
    const nextTime = (): number => {
      const progress = runner.progressOf(entry);
      if (data.enabled === false) return progress ? 0 : Infinity;
      if (progress && runner.pausedBecause(entry)) return Date.now() + LONGEST_SLEEP_MS;
      return progress ? (schedule.next(progress.through, progress.since) ?? Infinity) : 0;
    };
    try {
      const runs =
        nextTime() <= Date.now()
          ? await runner.runDue(entry, {
              signal: options.signal,
              onProgress: (text) => options.onProgress?.(`${name}: ${text}`),
            })
          : [];
      for (const run of runs ?? []) options.onProgress?.(`${run.id}: ${headlineOf(run)}`);
      this.wakes.set(name, runs ? nextTime() : Date.now() + BUSY_RETRY_MS);
      return runs ?? [];
    } catch (error) {
      options.onProgress?.(`${name}: ${messageOf(error)}`);
      this.wakes.set(name, Date.now() + LONGEST_SLEEP_MS);
      return [];
    }
  }
}
