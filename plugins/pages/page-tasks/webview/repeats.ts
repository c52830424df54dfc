// Maps the schedule picker's controls to a cron line, and back. The engine says what the line means.

export type Repeat = "daily" | "weekdays" | "weekly" | "monthly";

export interface Repeating {
  repeat: Repeat;
  /** Such as `03:00`. */
  time: string;
  weekday: string;
  /** A number, or `L` for the last. */
  day: string;
}

export const EVERY_NIGHT: Repeating = { repeat: "daily", time: "03:00", weekday: "1", day: "1" };

export function cronOf({ repeat, time, weekday, day }: Repeating): string {
  const [hour, minute] = time.split(":").map(Number);
  const days = { daily: "* * *", weekdays: "* * 1-5", weekly: `* * ${weekday}`, monthly: `${day} * *` };
  return `${minute} ${hour} ${days[repeat]}`;
}

/** Undefined for a line that the controls cannot show. */
export function repeatingOf(cron: unknown): Repeating | undefined {
  const [, minute = "", hour = "", day, weekday] =
    /^([0-5]?\d) ([01]?\d|2[0-3]) (\*|L|[1-9]|1\d|2[0-8]) \* (\*|1-5|[0-6])$/.exec(String(cron).trim()) ?? [];
  if (!day || !weekday) return undefined;
  const base = { ...EVERY_NIGHT, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  if (day !== "*") return weekday === "*" ? { ...base, repeat: "monthly", day } : undefined;
  if (weekday === "*") return base;
  return weekday === "1-5" ? { ...base, repeat: "weekdays" } : { ...base, repeat: "weekly", weekday };
}
