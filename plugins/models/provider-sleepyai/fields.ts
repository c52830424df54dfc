// Reads the fields of SleepyAI's JSON replies, which may be missing or have another type.

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value ? (value as Fields) : {});
export const textOf = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;

/** Numbers may come as text. */
export function numberOf(value: unknown): number | undefined {
  const number = typeof value === "number" ? value : Number(textOf(value));
  return Number.isFinite(number) ? number : undefined;
}
