/** Validators and `JSON.stringify` recurse, and would run out of stack on a value far deeper than this. */
export const MAX_NESTING = 100;

/** Also true of a value that holds itself, as a YAML alias can. */
export function isTooDeep(value: unknown, room = MAX_NESTING): boolean {
  if (typeof value !== "object" || !value) return false;
  return room === 0 || Object.values(value).some((item) => isTooDeep(item, room - 1));
}
