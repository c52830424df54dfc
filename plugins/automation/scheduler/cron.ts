// node-cron parses the expression. The times are computed here, because node-cron can only count from now, needs both
// the day of the month and the weekday to match, and skips a time that daylight saving leaves out.
// croner and cron-parser would change existing schedules: both reject some expressions that node-cron accepts, pick
// other days for "0 0 1-7 * */2", and lose runs when the clocks change. cron-parser can also hang on such a day.
import { type ParsedFields, validateDetailed } from "node-cron";
import { DAY_MS, type Zone } from "./zone.ts";

/** 29 February can be eight years away. */
const HORIZON_DAYS = 8 * 366;
const FIELD_NAMES: Record<string, string> = { dayOfMonth: "day of the month", dayOfWeek: "weekday" };

export class CronTimes {
  private readonly fields: ParsedFields;
  /** In classic cron, a line that limits both the day and the weekday runs on either. */
  readonly eitherDay: boolean;
  private kept?: { day: number; times: number[] };

  constructor(
    line: string,
    private readonly zone: Zone,
  ) {
    const { fields, errors } = validateDetailed(line);
    const [error] = errors;
    if (!fields || error) {
      const cause =
        error?.field === "expression"
          ? error.message
          : `"${error?.value}" cannot be the ${FIELD_NAMES[error?.field ?? ""] ?? error?.field}`;
      throw new Error(`${cause}. The fields are minute, hour, day, month and weekday`);
    }
    if (fields.dayOfMonth.some((day) => typeof day === "string" && day !== "L"))
      throw new Error("only numbers and L can be the day of the month");
    this.fields = fields;
    const [day = "*", , weekday = "*"] = line.startsWith("@") ? [] : line.split(" ").slice(-3);
    this.eitherDay = !/^[*?]/.test(day) && !/^[*?]/.test(weekday);
  }

  next(after: number): number | undefined {
    return this.search(after, 1, (times) => times[firstAbove(times, after)]);
  }

  previous(notAfter: number): number | undefined {
    return this.search(notAfter, -1, (times) => times[firstAbove(times, notAfter) - 1]);
  }

  private search(from: number, direction: number, pick: (times: number[]) => number | undefined): number | undefined {
    // A change of the clocks at midnight moves a time into the day beside it.
    const start = this.zone.dayOf(from - direction * 2 * 3_600_000);
    for (let step = 0; step < HORIZON_DAYS; step++) {
      const day = start + direction * step * DAY_MS;
      const found = this.runsOn(new Date(day)) ? pick(this.timesOn(day)) : undefined;
      if (found !== undefined) return found;
    }
    return undefined;
  }

  private runsOn(date: Date): boolean {
    const { month, dayOfMonth, dayOfWeek } = this.fields;
    const [day, weekday] = [date.getUTCDate(), date.getUTCDay()];
    const left = new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)).getUTCDate() - day;
    const byDay = dayOfMonth.includes(day) || (!left && dayOfMonth.includes("L"));
    const spellings = [weekday, `${weekday}#${Math.ceil(day / 7)}`, left < 7 && `${weekday}L`];
    const byWeekday = dayOfWeek.some((each) =>
      spellings.includes(typeof each === "string" ? each.replace(/^7/, "0") : each),
    );
    return month.includes(date.getUTCMonth() + 1) && (this.eitherDay ? byDay || byWeekday : byDay && byWeekday);
  }

  /** A line for set hours runs once when the clocks change; one for every hour goes by the time that passes. */
  private timesOn(day: number): number[] {
    if (this.kept?.day === day) return this.kept.times;
    const { hour, minute, second } = this.fields;
    const instantsOf = this.zone.onDay(day);
    const walls = hour.flatMap((h) => minute.flatMap((m) => second.map((s) => day + ((h * 60 + m) * 60 + s) * 1000)));
    const times = walls.flatMap((wall) => (hour.length === 24 ? instantsOf(wall).all : instantsOf(wall).shifted));
    this.kept = { day, times: [...new Set(times)].sort((a, b) => a - b) };
    return this.kept.times;
  }
}

function firstAbove(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = (sorted[middle] ?? 0) > value ? [low, middle] : [middle + 1, high];
  }
  return low;
}
