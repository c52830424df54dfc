/** The time, with the date unless that is today. */
export function when(time: number | string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ weekday: "short", month: "short", day: "numeric" } as const);
  return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

/** Such as `1 file` or `1,200 files`. */
export const count = (amount: number, noun: string): string =>
  `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`;

/** `maxSteps` becomes `Max steps`. */
export function labelOf(key: string): string {
  const words = key
    .replace(/(?<=[a-z])[A-Z]/g, " $&")
    .replace(/[-_]/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Where a contribution comes from, by its `source`. */
export const SOURCE_LABELS = { "built-in": "Built in", user: "Yours", workspace: "This project" } as const;
