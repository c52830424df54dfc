import type { TaskData, TaskRun } from "#kernel/contracts/tasks";
import type { Schedule } from "./schedule.ts";

/** Later than this, an occurrence counts as missed. A caller of `tasks tick` each minute stays within it. */
const ON_TIME_MS = 90_000;
const MAX_COUNTED = 1000;
/** A stored time that is further ahead than this came from a wrong clock. One that is nearer still counts. */
const MAX_CORRECTION_MS = 3_600_000;

export const latestCredible = (now: number): number => now + MAX_CORRECTION_MS;

/** How far a task has got through its schedule. */
export interface ScheduleProgress {
  since: number;
  /** Every occurrence up to here has a record. */
  through: number;
  /** When the last run ended. Anything due before that would have overlapped it. */
  busyUntil: number;
}

export interface Due {
  passed: (Pick<TaskRun, "status" | "count" | "summary"> & { slot: number })[];
  run?: number;
}

/** Accounts for every occurrence up to `now`. At most one of them runs. */
export function dueAt(
  now: number,
  schedule: Schedule,
  { since, through, busyUntil }: ScheduleProgress,
  missed: TaskData["missed"],
): Due {
  const due: Due = { passed: [] };
  let cursor = through;
  const pass = (until: number, status: "skipped" | "missed", summary: string): void => {
    const slot = schedule.previous(until, since) ?? 0;
    let count = 0;
    for (let time = cursor; count < MAX_COUNTED && (time = schedule.next(time, since) ?? Infinity) <= slot;) count++;
    if (count) due.passed.push({ status, slot, count, summary });
    cursor = Math.max(cursor, slot);
  };
  pass(Math.min(busyUntil, now), "skipped", "The previous run was still in progress.");
  const latest = schedule.previous(now, since) ?? 0;
  if (latest <= cursor) return due;
  if (missed !== "skip" || now - latest <= ON_TIME_MS) due.run = latest;
  pass(due.run ? latest - 1 : latest, "missed", "SleepyCode was not running at the scheduled time.");
  return due;
}
