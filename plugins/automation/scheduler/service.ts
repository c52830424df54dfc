import { dirname, join } from "node:path";
import {
  actionsOf,
  codeOf,
  didYouMean,
  fold,
  formatProblem,
  inject,
  injectable,
  isAnswerTo,
  Listeners,
  refuseAgentCommand,
  SleepyError,
} from "#kernel/api";
import { BACKGROUND } from "#kernel/contracts/background";
import { CONFIG_FILES } from "#kernel/contracts/config-files";
import { HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { LOCKS, type Locks } from "#kernel/contracts/locks";
import type { Intent, PauseOptions } from "#kernel/contracts/sessions";
import {
  type Inboxes,
  type Scheduling,
  type Task,
  TASK_FILES,
  type TaskData,
  type TaskPreview,
  type TaskRun,
  type TaskRunOptions,
  type Tasks,
  type TaskTemplate,
  type TaskTest,
} from "#kernel/contracts/tasks";
import type { Undo } from "#kernel/contracts/tokens";
import { type ComparedFiles, type WorktreeDiff, WORKTREES } from "#kernel/contracts/worktrees";
import { showAction } from "./actions.ts";
import type { AllInboxes } from "./all-inboxes.ts";
import { type Catalog, type Entry, readCatalog } from "./catalog.ts";
import { keepWork, removeWork } from "./checkout.ts";
import { Clock } from "./clock.ts";
import { runToDiscard } from "./discard.ts";
import { latestCredible } from "./due.ts";
import { changedNothing, needsAttention, ranInFolder } from "./inbox.ts";
import { mergeWork, refuseIfAnotherWasShown } from "./merge.ts";
import { Runner } from "./runner.ts";
import { nextTimes } from "./schedule.ts";
import { Servers } from "./servers.ts";
import { TaskStore } from "./store.ts";

const named = <Item extends { name: string }>(items: Item[], wanted: string): Item | undefined =>
  items.find(({ name }) => name === wanted) ?? items.find(({ name }) => fold(name) === fold(wanted));

@injectable()
export class TaskService implements Tasks {
  readonly folder: string;
  private readonly runner: Runner;
  private readonly servers: Servers;
  private readonly listeners = new Listeners();
  private inboxes?: AllInboxes;
  private read?: Promise<Catalog>;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(LOCKS) private readonly locks: Locks,
  ) {
    this.folder = join(host.home, "task-runs", workspace.key);
    this.runner = new Runner(this.folder, workspace, locks, () => this.listeners.tell());
    this.servers = new Servers(join(host.home, "task-servers", workspace.key), workspace, locks);
  }

  /** Reads the task files again after each reload. */
  followReloads(): Undo {
    return this.workspace.onReload(() => {
      this.read = undefined;
      this.listeners.tell();
    });
  }

  async list(): ReturnType<Tasks["list"]> {
    const { entries, problems, unusable } = await this.catalog();
    const now = Date.now();
    const items = entries.map((entry): Task => {
      const { name, data, source, path, schedule } = entry;
      const next = nextTimes(schedule, now, this.sinceOf(entry) ?? now, 3).map((time) => new Date(time).toISOString());
      return {
        ...data,
        name,
        source,
        path,
        timezone: schedule.zone.name,
        schedule: schedule.words(),
        next,
        paused: this.runner.pausedBecause(entry),
      };
    });
    return {
      items,
      unusable,
      problems: [...problems, ...TaskStore.all(this.folder).flatMap((store) => store.problems())],
    };
  }

  async history(name?: string): Promise<TaskRun[]> {
    const runs: TaskRun[] = [];
    for (const store of TaskStore.all(this.folder)) {
      const readable = await this.runner.runsOf(store);
      runs.push(...readable, ...(await this.damagedRuns(store, readable)));
    }
    // A run that started under a wrong clock must not count as the newest.
    const latest = latestCredible(Date.now());
    const timeOf = ({ startedAt }: TaskRun): number => (startedAt > latest ? 0 : startedAt);
    return runs.filter((run) => !name || fold(run.name) === fold(name)).sort((a, b) => timeOf(b) - timeOf(a));
  }

  stopperOf(id: string): (() => void) | undefined {
    return this.runner.stoppers.get(id);
  }

  async moveRuns(options: PauseOptions): Promise<void> {
    const working = [...this.runner.sessions].filter(([session]) => session.state().running);
    const move = async ([session, recorded]: (typeof working)[number]): Promise<unknown> =>
      (await this.workspace.find(BACKGROUND))?.move(session, { ...options, recorded });
    await Promise.allSettled(working.map(move));
  }

  async inbox(): Promise<TaskRun[]> {
    return (await this.history()).filter(needsAttention);
  }

  async allInboxes(): Promise<Inboxes> {
    const { AllInboxes } = await import("./all-inboxes.ts");
    return (this.inboxes ??= new AllInboxes(dirname(this.folder), this.locks)).read();
  }

  async run(name: string, options: TaskRunOptions = {}): Promise<TaskRun> {
    return this.runner.runNow(await this.entry(name), options);
  }

  async test(name: string, options: TaskRunOptions = {}): Promise<TaskTest> {
    const { testTask, unusableTest } = await import("./dry-run.ts");
    const { entries, unusable } = await this.catalog();
    const broken = named(entries, name) ? undefined : named(unusable, name);
    if (broken) return unusableTest(broken);
    const entry = await this.entry(name);
    const job = { ...options, entry, tasks: this, locks: this.locks, store: this.runner.storeOf(entry.name) };
    return testTask(job, this.workspace);
  }

  async preview(values: Partial<TaskData>): Promise<TaskPreview> {
    return (await import("./preview.ts")).previewOf(values, this.workspace);
  }

  async templates(): Promise<TaskTemplate[]> {
    const { entries, unusable } = await this.catalog();
    return (await import("./templates.ts")).templatesFor(this.workspace, [...entries, ...unusable]);
  }

  async fileOf(wanted: string): ReturnType<Tasks["fileOf"]> {
    const { entries, unusable } = await this.catalog();
    const { name, path } = named([...entries, ...unusable], wanted) ?? (await this.entry(wanted));
    return { name, path };
  }

  async remove(name: string): Promise<void> {
    const task = await this.fileOf(name);
    await (await this.workspace.get(CONFIG_FILES)).remove(TASK_FILES, task.path);
    this.runner.storeOf(task.name).forgetSchedule();
  }

  async tick(options: TaskRunOptions = {}): Promise<TaskRun[]> {
    if ((await this.catalog()).entries.length) await this.servers.noteTick();
    return this.clock(options).tick();
  }

  async serve(options: Parameters<Tasks["serve"]>[0]): Promise<void> {
    const leave = await this.servers.join();
    this.listeners.tell();
    try {
      await this.clock(options).serve(options.signal);
    } finally {
      leave();
      this.listeners.tell();
    }
  }

  scheduling(): Promise<Scheduling> {
    return this.servers.scheduling();
  }

  async setPaused(name: string, paused: boolean): Promise<void> {
    await this.runner.storeOf((await this.entry(name)).name).savePause(paused ? "you paused it." : undefined);
    this.listeners.tell();
  }

  /** Later occurrences that changed nothing must not hide the run that a task's name is meant for. */
  async find(
    wanted: string,
    isMeant = (run: TaskRun): boolean => run.status !== "done" || !changedNothing(run),
  ): Promise<TaskRun> {
    const runs = await this.history();
    const ofTask = runs.filter(({ name }) => fold(name) === fold(wanted));
    const run =
      runs.find(({ id, thread }) => id === wanted || thread === wanted) ??
      ofTask.filter(needsAttention).find(isMeant) ??
      ofTask.find(needsAttention) ??
      ofTask.find(({ thread }) => thread) ??
      ofTask[0];
    if (run) return run;
    throw new SleepyError({
      code: "usage.unknown-run",
      problem: `There is no run "${wanted}".`,
      actions: [{ label: "List past runs", command: ["tasks", "history"] }],
    });
  }

  async continue(
    wanted: string,
    { decision, callId, prompt, intent, ...options }: NonNullable<Parameters<Tasks["continue"]>[1]> = {},
  ): Promise<TaskRun> {
    const said: Intent | undefined = prompt ? { kind: "prompt", text: prompt } : undefined;
    const next = intent ?? (decision ? { kind: "decide", callId, ...decision } : said);
    const found = await this.find(wanted, decision && (({ approval }) => Boolean(approval)));
    if (found.approval) refuseAgentCommand(this.host, "answer or steer a run");
    const carryOn = (run: TaskRun): Promise<TaskRun> => {
      if (next?.kind !== "decide") return this.runner.perform(run, options, next);
      // A client that read the request in the log may answer it, also when the process died before it was recorded here.
      const isWaiting = run.approval && isAnswerTo(run.approval, next.callId);
      const answered = isWaiting ? run.approval?.callId : next.callId;
      if (!answered && !intent)
        throw new SleepyError({ code: "usage.no-approval", problem: `${run.id} is not waiting for approval.` });
      if (run.approval && answered !== run.approval.callId)
        throw new SleepyError({
          code: "usage.no-approval",
          problem: "That request is no longer waiting, and the run now asks for something else.",
          actions: [showAction(run.id)],
        });
      return this.runner.perform(run, options, { ...next, callId: answered });
    };
    const change = (): Promise<TaskRun> => this.change(found, options, carryOn);
    // Without a worktree of its own, it could work on the same files as a later run.
    return found.worktree ? change() : this.runner.exclusively(found.name, options, change);
  }

  async diff(wanted: string): Promise<WorktreeDiff> {
    const found = await this.find(wanted);
    if (ranInFolder(found)) return (await import("./folder-changes.ts")).folderDiff(found, this.workspace);
    const store = this.runner.storeOf(found.name);
    const show = async (run = store.run(found.id) ?? found): Promise<TaskRun | undefined> => {
      if (run.status === "running") return undefined;
      const before = JSON.stringify(run);
      // A merge would include the work that is not committed yet, so the diff must have it too.
      // If it cannot be committed, the rest is still shown, and the merge reports the reason.
      if ((run.thread || !run.task) && !run.review) await keepWork(run, this.workspace).catch(() => undefined);
      run.shown = true;
      if (JSON.stringify(run) !== before) await this.runner.save(run);
      return run;
    };
    const shown = found.worktree ? await this.runner.withRun(found, show) : undefined;
    const { worktree } = shown ?? found;
    try {
      if (worktree) return await (await this.workspace.get(WORKTREES)).diff(worktree);
    } catch (error) {
      // The holder of the run's lock may have just merged or discarded the run.
      if (shown || codeOf(error) !== "usage.no-worktree") throw error;
    }
    return { files: [], patch: "" };
  }

  async changedFiles(wanted: string): Promise<ComparedFiles> {
    const run = await this.find(wanted);
    if (ranInFolder(run)) return (await import("./folder-changes.ts")).folderFiles(run, this.workspace);
    const files = run.worktree && (await (await this.workspace.get(WORKTREES)).changedFiles?.(run.worktree));
    return files || { root: this.workspace.root, files: [], more: 0 };
  }

  async merge(wanted: string, { commit, ...options }: Parameters<Tasks["merge"]>[1] = {}): Promise<TaskRun> {
    return this.change(await this.find(wanted), options, async (run) => {
      if (wanted !== run.id && wanted !== run.thread)
        refuseIfAnotherWasShown(run, this.runner.storeOf(run.name).runs());
      await mergeWork(run, this.workspace, commit);
      return this.close(run, "merged");
    });
  }

  async discard(wanted: string, options: TaskRunOptions = {}): Promise<TaskRun> {
    return this.change(await runToDiscard(wanted, this), options, async (run) => {
      await removeWork(run, this.workspace, "discard");
      return this.close(run, run.review ?? "discarded");
    });
  }

  onChange(listener: () => void): Undo {
    return this.listeners.add(listener);
  }

  /** A state that cannot be used is among the problems of `list`. */
  private sinceOf(entry: Entry): number | undefined {
    try {
      return this.runner.progressOf(entry)?.since;
    } catch {
      return undefined;
    }
  }

  private async damagedRuns(store: TaskStore, readable: TaskRun[]): Promise<TaskRun[]> {
    const runs: TaskRun[] = [];
    for (const run of store.damagedRuns(readable)) {
      const name = store.nameAmong((await this.catalog()).entries.map((entry) => entry.name));
      const worktree = await (await this.workspace.find(WORKTREES))?.get(run.id).catch(() => undefined);
      if (name) runs.push({ ...run, name, worktree: worktree?.name, branch: worktree?.branch });
    }
    return runs;
  }

  private async close(run: TaskRun, review: TaskRun["review"]): Promise<TaskRun> {
    await this.runner.save(Object.assign(run, { review, approval: undefined }));
    return run;
  }

  private change(found: TaskRun, options: TaskRunOptions, work: (run: TaskRun) => Promise<TaskRun>): Promise<TaskRun> {
    return this.runner.changeRun(found, options, () => work(this.runner.storeOf(found.name).run(found.id) ?? found));
  }

  private clock(options: TaskRunOptions): Clock {
    return new Clock(this.runner, this.workspace, () => this.catalog(), options);
  }

  private catalog(): Promise<Catalog> {
    return (this.read ??= readCatalog(this.workspace));
  }

  private async entry(wanted: string): Promise<Entry> {
    const { entries, problems } = await this.catalog();
    const entry = named(entries, wanted);
    if (entry) return entry;
    throw new SleepyError({
      code: "usage.unknown-task",
      problem: [
        `There is no task "${wanted}" that can run here.${didYouMean(
          wanted,
          entries.map(({ name }) => name),
        )}`,
        ...problems.map(formatProblem),
      ].join("\n"),
      next: problems.length ? undefined : 'A task in the SleepyCode home folder needs "dir", or a trusted folder.',
      actions: problems.length ? actionsOf(...problems) : [{ label: "List the tasks", command: ["tasks", "list"] }],
    });
  }
}
