// One task's state in the home: state.json, and a file for each run. Only the holder of its lock writes.
import fs from "node:fs";
import { join } from "node:path";
import { contentHash, ifPresent, messageOf, saveFile, SleepyError } from "#kernel/api";
import type { TaskRun } from "#kernel/contracts/tasks";

const VERSION = 1;
const KEPT_RUNS = 300;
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

function read<Value>(path: string): Value | undefined {
  try {
    const text = ifPresent(() => fs.readFileSync(path, "utf8"));
    const { version = VERSION, ...value } = JSON.parse(text ?? "{}") as { version?: number };
    if (version !== VERSION) throw new Error(`it has format version ${version}`);
    return text === undefined ? undefined : (value as Value);
  } catch (cause) {
    throw new SleepyError({
      code: "tasks.unreadable",
      problem: `${path} cannot be read: ${messageOf(cause)}.`,
      next: "Update SleepyCode, or move the file away.",
      cause,
    });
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

/** Sorts by time, and is fit for a branch's name. An occurrence has one id, whoever works it out. */
export function runIdOf(name: string, time: number, byHand = false): string {
  const stamp = stampOf(time);
  const slug = slugOf(name).slice(0, MAX_SLUG_CHARS);
  // Two names with one slug, as any two in Japanese have, would otherwise share a worktree when due together.
  const mark = slug === name ? "" : `-${contentHash(name).slice(0, 6)}`;
  return `${slug}-${stamp.slice(0, 8)}-${stamp.slice(8, 14)}${stamp.endsWith("000") ? "" : `-${stamp.slice(14)}`}${byHand ? "-now" : ""}${mark}`;
}

export class TaskStore {
  constructor(readonly folder: string) {}

  static of(parent: string, name: string): TaskStore {
    return new TaskStore(join(parent, `${slugOf(name)}-${contentHash(name).slice(0, 6)}`));
  }

  static all(parent: string): TaskStore[] {
    return (ifPresent(() => fs.readdirSync(parent)) ?? []).map((name) => new TaskStore(join(parent, name)));
  }

  state(): TaskState | undefined {
    return read(join(this.folder, "state.json"));
  }

  saveState(state: TaskState): Promise<void> {
    return write(join(this.folder, "state.json"), state);
  }

  /** A file of its own, so that a task can be paused while a run holds the lock. */
  pause(): { reason?: string; resumedAt?: number } {
    return read(join(this.folder, "pause.json")) ?? {};
  }

  savePause(reason: string | undefined): Promise<void> {
    return write(join(this.folder, "pause.json"), reason ? { reason } : { resumedAt: Date.now() });
  }

  /** Newest first. */
  runs(limit = Infinity): TaskRun[] {
    return this.ids()
      .slice(0, limit)
      .flatMap((id) => this.run(id) ?? []);
  }

  run(id: string): TaskRun | undefined {
    return read(this.pathOf(id));
  }

  save(run: TaskRun): Promise<void> {
    return write(this.pathOf(run.id), run);
  }

  /** Drops the oldest records that hold no work. */
  prune(): void {
    for (const id of this.ids().slice(KEPT_RUNS)) {
      const run = this.run(id);
      if (!run?.worktree && run?.status !== "waiting") fs.rmSync(this.pathOf(id), { force: true });
    }
  }

  private ids(): string[] {
    const names = ifPresent(() => fs.readdirSync(join(this.folder, "runs"))) ?? [];
    return names
      .filter((name) => name.endsWith(".json"))
      .map((name) => name.slice(0, -".json".length))
      .sort()
      .reverse();
  }

  private pathOf(id: string): string {
    return join(this.folder, "runs", `${id}.json`);
  }
}
