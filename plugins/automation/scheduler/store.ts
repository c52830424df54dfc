// One task's state in the SleepyCode home folder: state.json, and a file for each run. Only the holder of a lock writes.
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { contentHash, ifPresent, isRecord, messageOf, saveFile, SleepyError } from "#kernel/api";
import type { Problem } from "#kernel/contracts/problems";
import type { TaskRun } from "#kernel/contracts/tasks";

const VERSION = 1;
const KEPT_RUNS = 300;
export const KEPT_OUTPUTS = 10;
const MAX_SLUG_CHARS = 60;

export interface TaskState {
  /** The schedule that `since` belongs to. */
  schedule: string;
  since: number;
  /** The last occurrence whose record has been dropped or written. */
  through?: number;
  busyUntil?: number;
  failures?: number;
}

interface Pause {
  reason?: string;
  resumedAt?: number;
}

/** All are absent when the file is. */
interface Stored<Value> {
  value?: Value;
  /** Why it cannot be read. */
  problem?: string;
  isNewer?: boolean;
}

/** The type of each member that is relied on. A question mark allows it to be absent. */
type Shape = Record<string, string>;

const STATE: Shape = {
  schedule: "string",
  since: "number",
  through: "number?",
  busyUntil: "number?",
  failures: "number?",
};
const PAUSE: Shape = { reason: "string?", resumedAt: "number?" };
const RUN: Shape = { id: "string", name: "string", status: "string", startedAt: "number", worktree: "string?" };
const RUN_ID = /-(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(?:-(\d{3}))?(-now)?(?:-[\da-f]{6})?$/;

function read<Value>(path: string, shape: Shape): Stored<Value> {
  try {
    const text = ifPresent(() => fs.readFileSync(path, "utf8"));
    if (text === undefined) return {};
    const parsed: unknown = JSON.parse(text);
    if (!isRecord(parsed)) throw new Error("it does not contain a JSON object");
    const { version = VERSION, ...value } = parsed;
    if (version !== VERSION)
      return { problem: "This file was written by a newer SleepyCode. Update SleepyCode to use it.", isNewer: true };
    for (const [key, type] of Object.entries(shape))
      if (value[key] === undefined ? !type.endsWith("?") : !type.startsWith(typeof value[key]))
        throw new Error(`"${key}" is missing or wrong`);
    return { value: value as Value };
  } catch (cause) {
    return { problem: `This file is damaged: ${messageOf(cause)}.` };
  }
}

const write = (path: string, value: object): Promise<void> =>
  saveFile(path, `${JSON.stringify({ version: VERSION, ...value }, null, 2)}\n`);
const stampOf = (time: number): string => new Date(time).toISOString().replace(/\D/g, "");

const slugOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "-")
    .replace(/^-|-$/g, "") || "task";

/** Sorts by time, and is valid in a branch name. An occurrence has one id, whoever works it out. */
export function runIdOf(name: string, time: number, byHand = false): string {
  const stamp = stampOf(time);
  const slug = slugOf(name).slice(0, MAX_SLUG_CHARS);
  // Two names with one slug, as any two in Japanese have, would otherwise share a worktree when due together.
  const mark = slug === name ? "" : `-${contentHash(name).slice(0, 6)}`;
  return `${slug}-${stamp.slice(0, 8)}-${stamp.slice(8, 14)}${stamp.endsWith("000") ? "" : `-${stamp.slice(14)}`}${byHand ? "-now" : ""}${mark}`;
}

/** Reverses `runIdOf`, so that a record's time is known without reading it. */
function timeOf(id: string): { time: number; byHand: boolean } {
  const [, year, month, day, hour, minute, second, fraction = "000", byHand] = RUN_ID.exec(id) ?? [];
  const time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction}Z`);
  return { time: time || 0, byHand: Boolean(byHand) };
}

export class TaskStore {
  constructor(readonly folder: string) {}

  static of(parent: string, name: string): TaskStore {
    return new TaskStore(join(parent, `${slugOf(name)}-${contentHash(name).slice(0, 6)}`));
  }

  static all(parent: string): TaskStore[] {
    return (ifPresent(() => fs.readdirSync(parent)) ?? []).map((name) => new TaskStore(join(parent, name)));
  }

  get lock(): string {
    return join(this.folder, "lock");
  }

  get runsFolder(): string {
    return join(this.folder, "runs");
  }

  /** The name of the worktree in which the task is tested. */
  get testId(): string {
    return `test-${basename(this.folder)}`;
  }

  lockOf(id: string): string {
    return join(this.folder, "run-locks", id);
  }

  /** Which of `names` it belongs to. A task that has been deleted is still found if its name is plain. */
  nameAmong(names: string[]): string | undefined {
    const plain = basename(this.folder).replace(/-[^-]*$/, "");
    return [...names, plain].find((name) => TaskStore.of(dirname(this.folder), name).folder === this.folder);
  }

  /** Undefined when it is absent or damaged. A newer release's is not ours to replace. */
  state(): TaskState | undefined {
    const { value, problem, isNewer } = read<TaskState>(this.statePath, STATE);
    if (isNewer) throw new SleepyError({ code: "tasks.unreadable", problem: `${this.statePath}: ${problem}` });
    return value;
  }

  stateSavedAt(): number | undefined {
    return ifPresent(() => Math.floor(fs.statSync(this.statePath).mtimeMs));
  }

  saveState(state: TaskState): Promise<void> {
    return write(this.statePath, state);
  }

  /** A file of its own, so that a task can be paused while a run holds the lock. */
  pause(): Pause {
    const { value = {}, problem } = read<Pause>(this.pausePath, PAUSE);
    return problem ? { reason: `${this.pausePath} cannot be read. Resume the task to replace that file.` } : value;
  }

  savePause(reason: string | undefined): Promise<void> {
    return write(this.pausePath, reason ? { reason } : { resumedAt: Date.now() });
  }

  /** A later task with the same name must not start paused, or with times that it has missed. */
  forgetSchedule(): void {
    for (const path of [this.statePath, this.pausePath]) fs.rmSync(path, { force: true });
  }

  /** The runs that can be read, newest first. */
  runs(): TaskRun[] {
    return this.ids().flatMap((id) => this.run(id) ?? []);
  }

  run(id: string): TaskRun | undefined {
    return read<TaskRun>(this.pathOf(id), RUN).value;
  }

  has(id: string): boolean {
    return fs.existsSync(this.pathOf(id));
  }

  /** The last occurrence up to `now` that has a record, whether or not that can be read. */
  lastSlot(now: number): number | undefined {
    return this.ids()
      .map(timeOf)
      .find(({ time, byHand }) => !byHand && time <= now)?.time;
  }

  /** A placeholder for each damaged record, so that its work can still be shown, merged or discarded. */
  damagedRuns(readable: TaskRun[]): Omit<TaskRun, "name">[] {
    const known = new Set(readable.map(({ id }) => id));
    return this.ids()
      .filter((id) => !known.has(id))
      .flatMap((id) => {
        const { problem, isNewer } = read(this.pathOf(id), RUN);
        if (!problem || isNewer) return [];
        const error = {
          code: "tasks.unreadable",
          problem: `The run's record cannot be read.\n${this.pathOf(id)}: ${problem}`,
        };
        return { id, status: "failed" as const, startedAt: timeOf(id).time, error };
      });
  }

  problems(): Problem[] {
    const check = (path: string, shape: Shape, next: string): Problem[] => {
      const { problem, isNewer } = read(path, shape);
      return problem ? [{ path, severity: "warning", message: isNewer ? problem : `${problem} ${next}` }] : [];
    };
    return [
      ...check(this.statePath, STATE, "It will be rebuilt when the task is next due."),
      ...check(this.pausePath, PAUSE, "The task is paused until you resume it."),
      ...this.ids().flatMap((id) => check(this.pathOf(id), RUN, "Merge or discard the run from the inbox.")),
    ];
  }

  save(run: TaskRun): Promise<void> {
    return write(this.pathOf(run.id), run);
  }

  /** Drops the oldest records that have no work. */
  prune(): void {
    for (const id of this.ids().slice(KEPT_RUNS)) {
      const run = this.run(id);
      if (run && !run.worktree && run.status !== "waiting") fs.rmSync(this.pathOf(id), { force: true });
    }
  }

  outputFolder(id: string): string {
    return join(this.folder, "output", id);
  }

  /** Drops the build output that was set aside longest ago. */
  async pruneOutput(): Promise<void> {
    const timeAt = (id: string): number => ifPresent(() => fs.statSync(this.outputFolder(id)).mtimeMs) ?? 0;
    const ids = fs.readdirSync(this.outputFolder("")).sort((a, b) => timeAt(b) - timeAt(a));
    for (const id of ids.slice(KEPT_OUTPUTS)) {
      const run = this.run(id);
      if (run) await this.save({ ...run, buildOutput: undefined });
      fs.rmSync(this.outputFolder(id), { recursive: true, force: true });
    }
  }

  /** A clock that ran ahead recorded as missed some occurrences that are still to come. */
  forgetMissedAfter(time: number): void {
    for (const id of this.ids().filter((each) => timeOf(each).time > time))
      if (this.run(id)?.count) fs.rmSync(this.pathOf(id), { force: true });
  }

  private get statePath(): string {
    return join(this.folder, "state.json");
  }

  private get pausePath(): string {
    return join(this.folder, "pause.json");
  }

  private ids(): string[] {
    const names = ifPresent(() => fs.readdirSync(this.runsFolder)) ?? [];
    return names
      .filter((name) => name.endsWith(".json"))
      .map((name) => name.slice(0, -".json".length))
      .sort()
      .reverse();
  }

  private pathOf(id: string): string {
    return join(this.runsFolder, `${id}.json`);
  }
}
