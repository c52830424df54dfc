import fc from "fast-check";
import { expect, test } from "vitest";
import { dueAt } from "../../../../plugins/automation/scheduler/due.ts";
import { nextTimes, scheduleOf } from "../../../../plugins/automation/scheduler/schedule.ts";
import { runIdOf } from "../../../../plugins/automation/scheduler/store.ts";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const ZONES = [
  "UTC",
  "America/Chicago",
  "Europe/Berlin",
  "Australia/Lord_Howe",
  "Asia/Kathmandu",
  "America/Santiago",
  "Africa/Cairo",
  "Pacific/Chatham",
];
const times = (task, from, count = 3) =>
  nextTimes(scheduleOf({ timezone: "UTC", ...task }), Date.parse(from), Date.parse(from), count).map((time) =>
    new Date(time).toISOString().slice(0, 16),
  );

test.each(ZONES.flatMap((zone) => ["00:00", "01:30", "02:30", "23:30"].map((time) => [time, zone])))(
  "daily at %s in %s runs once on each day of a year",
  (time, timezone) => {
    const [hour, minute] = time.split(":");
    const clock = new Intl.DateTimeFormat("sv-SE", { timeZone: timezone, dateStyle: "short", timeStyle: "short" });
    const year = nextTimes(scheduleOf({ cron: `${minute} ${hour} * * *`, timezone }), Date.UTC(2027, 0, 1), 0, 365).map(
      (instant) => clock.format(instant).split(" "),
    );
    expect(year.map(([day]) => (Date.parse(day) - Date.parse(year[0][0])) / DAY)).toEqual([...year.keys()]);
    const moved = year.filter(([, shown]) => shown !== time);
    expect(moved.length).toBeLessThanOrEqual(1);
    for (const [, shown] of moved) expect(Number(shown.slice(0, 2))).toBe(Number(hour) + 1);
  },
);

test.each(ZONES)("a line for every hour keeps its pace through a year in %s", (timezone) => {
  const schedule = scheduleOf({ cron: "*/15 * * * *", timezone });
  const gaps = new Set();
  for (let time = Date.UTC(2027, 0, 1); time < Date.UTC(2028, 0, 1);) gaps.add(-time + (time = schedule.next(time, 0)));
  expect([...gaps]).toEqual([HOUR / 4]);
});

test.each([
  [{ cron: "0 7 * * *", timezone: "America/Chicago" }, ["2027-06-01T12:00", "2027-06-02T12:00", "2027-06-03T12:00"]],
  [{ cron: "0 0 13 * FRI" }, ["2027-06-04T00:00", "2027-06-11T00:00", "2027-06-13T00:00"]],
  [{ cron: " 0  9 * *\t6-7 " }, ["2027-06-05T09:00", "2027-06-06T09:00", "2027-06-12T09:00"]],
  [{ cron: "0 0 29 2 *" }, ["2028-02-29T00:00", "2032-02-29T00:00", "2036-02-29T00:00"]],
  [{ cron: "0 0 L * *" }, ["2027-06-30T00:00", "2027-07-31T00:00", "2027-08-31T00:00"]],
  [{ cron: "0 0 * * 1#2" }, ["2027-06-14T00:00", "2027-07-12T00:00", "2027-08-09T00:00"]],
  [{ every: "1h 30 Minutes" }, ["2027-06-01T01:30", "2027-06-01T03:00", "2027-06-01T04:30"]],
  [{ at: "2027-07-01 9:00", timezone: "europe/berlin" }, ["2027-07-01T07:00"]],
  [{ at: "2027-07-01T09:00:00-05:00" }, ["2027-07-01T14:00"]],
])("%o", (task, expected) => {
  expect(times(task, "2027-06-01T00:00Z")).toEqual(expected);
});

test.each([
  [{ cron: "61 * * * *" }, /"61" cannot be the minute/],
  [{ cron: "0 0 31 2 *" }, /day of the month/],
  [{ cron: "* * * * *", timezone: "Europe/Berln" }, /Did you mean "Europe\/Berlin"/],
  [{ every: "30" }, /not an interval/],
  [{ at: "01/02/2027 09:00" }, /2027-01-31 09:00/],
  [{ at: "2027-02-30 09:00" }, /not a date/],
  [{ cron: "* * * * *", every: "1h" }, /exactly one/],
])("%o is refused", (task, message) => {
  expect(() => scheduleOf(task)).toThrow(message);
});

test("three days asleep become one run or none, and a record of the rest", () => {
  const [schedule, since] = [scheduleOf({ cron: "0 13 * * *", timezone: "UTC" }), Date.UTC(2027, 0, 1)];
  const wake = (missed) => dueAt(since + 3 * DAY, schedule, { since, through: since, busyUntil: 0 }, missed);
  expect(wake(undefined)).toMatchObject({ run: Date.UTC(2027, 0, 3, 13), passed: [{ status: "missed", count: 2 }] });
  expect(wake("skip")).toEqual({ passed: [expect.objectContaining({ status: "missed", count: 3 })] });
});

test("however the clock jumps, each occurrence is accounted for exactly once", () => {
  const looks = fc.array(fc.record({ wait: fc.nat(3 * DAY), lasts: fc.nat(5 * HOUR) }), { maxLength: 12 });
  const tasks = fc.constantFrom(
    { cron: "0 */2 * * *" },
    { cron: "30 2 * * *" },
    { every: "90m" },
    { at: "2027-03-28 02:30" },
  );
  const property = fc.property(tasks, looks, fc.constantFrom("skip", "run-once"), (task, steps, missed) => {
    const schedule = scheduleOf({ ...task, timezone: "Europe/Berlin" });
    const since = Date.UTC(2027, 2, 24, 0, 0, 1);
    const progress = { since, through: since, busyUntil: 0 };
    let [now, looked, accounted] = [since, since, 0];
    for (const { wait, lasts } of steps) {
      const { passed, run } = dueAt((looked = now += wait), schedule, progress, missed);
      accounted += passed.reduce((sum, { count }) => sum + count, run ? 1 : 0);
      if (run) expect(run).toBeGreaterThan(Math.max(progress.through, progress.busyUntil));
      progress.through = run ?? passed.at(-1)?.slot ?? progress.through;
      if (run) progress.busyUntil = now += lasts;
    }
    expect(accounted).toBe(nextTimes(schedule, since, since, 700).filter((time) => time <= looked).length);
  });
  fc.assert(property, { seed: 6, numRuns: 100 });
});

test("tasks that are due together get ids of their own, each valid as a worktree's name", () => {
  const names = ["夜間", "朝方", "a b", "a-b", "a_b", "x".repeat(120), "x".repeat(121)];
  const ids = names.map((name) => runIdOf(name, 1_800_000_000_000));
  expect(new Set(ids).size).toBe(names.length);
  for (const id of ids) expect(id).toMatch(/^[a-z][\w-]{0,99}$/);
});
