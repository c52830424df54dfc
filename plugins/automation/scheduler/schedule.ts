import cronstrue from "cronstrue";
import { didYouMean, messageOf } from "#kernel/api";
import type { Action } from "#kernel/contracts/problems";
import type { TaskData } from "#kernel/contracts/tasks";
import { CronTimes } from "./cron.ts";
import { DAY_MS, Zone } from "./zone.ts";

/** `since` is when the task was first seen, which an interval counts from. */
export interface Schedule {
  zone: Zone;
  words(): string;
  next(after: number, since: number): number | undefined;
  previous(notAfter: number, since: number): number | undefined;
}

/** A value that is wrong, and the key that holds it. */
export class KeyError extends Error {
  constructor(
    readonly key: string,
    message: string,
    readonly actions?: Action[],
  ) {
    super(message);
  }
}

const UNITS: [RegExp, number][] = [
  [/^s(?:ec(?:ond)?s?)?$/, 1000],
  [/^m(?:in(?:ute)?s?)?$/, 60_000],
  [/^h(?:(?:ou)?rs?)?$/, 3_600_000],
  [/^d(?:ays?)?$/, DAY_MS],
  [/^w(?:eeks?)?$/, 7 * DAY_MS],
];

function zoneOf(name: string | undefined): Zone {
  try {
    return new Zone(name?.trim().replaceAll(" ", "_"));
  } catch {
    const hint = didYouMean(name ?? "", Intl.supportedValuesOf("timeZone"));
    throw new KeyError("timezone", `"${name}" is not a time zone.${hint || " Use a name such as Europe/Berlin."}`);
  }
}

function byCron(given: string, zone: Zone): Schedule {
  const line = given.trim().replace(/\s+/g, " ");
  try {
    const times = new CronTimes(line, zone);
    if (times.next(Date.now()) === undefined) throw new Error("it never matches any date");
    const words = (): string => {
      const said = cronstrue.toString(line, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
      return `${times.eitherDay ? said.replace(", and on ", ", and also on ") : said} (${zone.name})`;
    };
    return { zone, words, next: (after) => times.next(after), previous: (notAfter) => times.previous(notAfter) };
  } catch (error) {
    throw new KeyError("cron", `"${line}" is not a valid cron expression: ${messageOf(error)}.`);
  }
}

function byInterval(text: string, zone: Zone): Schedule {
  const parts = text
    .toLowerCase()
    .trim()
    .split(/(?<=[a-z])[\s,]*(?=\d)/)
    .map((part) => {
      const [, amount = "1", unit = ""] = /^(\d+(?:\.\d+)?)?\s*([a-z]+)$/.exec(part) ?? [];
      return Number(amount) * (UNITS.find(([pattern]) => pattern.test(unit))?.[1] ?? NaN);
    });
  const period = Math.round(parts.reduce((sum, part) => sum + part));
  if (!(period >= 1000 && period <= 3660 * DAY_MS))
    throw new KeyError(
      "every",
      `"${text}" is not an interval between one second and ten years. Use a value such as 30m, 6h or 1 day.`,
    );
  const periods = (time: number, since: number): number => Math.max(0, Math.floor((time - since) / period));
  return {
    zone,
    words: () => `Every ${text.trim()}`,
    next: (after, since) => since + (periods(after, since) + 1) * period,
    previous: (notAfter, since) => (periods(notAfter, since) ? since + periods(notAfter, since) * period : undefined),
  };
}

function byTime(text: string, zone: Zone): Schedule {
  const [, date, hour = "", rest, offset] =
    /^(\d{4}-\d\d-\d\d)[T ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i.exec(text.trim()) ?? [];
  const written = `${date}T${hour.padStart(2, "0")}${rest}`;
  const wall = Date.parse(`${written}Z`);
  if (!wall || !new Date(wall).toISOString().startsWith(date ?? ""))
    throw new KeyError("at", `"${text}" is not a date with a time. Use a value such as 2027-01-31 09:00.`);
  const time = offset ? Date.parse(written + offset) : zone.onDay(Math.floor(wall / DAY_MS) * DAY_MS)(wall).shifted;
  return {
    zone,
    words: () => `Once, on ${zone.show(time)} (${zone.name})`,
    next: (after) => (time > after ? time : undefined),
    previous: (notAfter) => (time <= notAfter ? time : undefined),
  };
}

export function scheduleOf({ cron, every, at, timezone }: Partial<TaskData>): Schedule {
  const zone = zoneOf(timezone);
  if ([cron, every, at].filter((each) => each !== undefined).length !== 1)
    throw new KeyError(at ? "at" : "every", 'A task needs exactly one of "cron", "every" and "at".');
  return cron !== undefined
    ? byCron(cron, zone)
    : every !== undefined
      ? byInterval(every, zone)
      : byTime(at ?? "", zone);
}

export function nextTimes(schedule: Schedule, after: number, since: number, count: number): number[] {
  const time = count ? schedule.next(after, since) : undefined;
  return time === undefined ? [] : [time, ...nextTimes(schedule, time, since, count - 1)];
}
