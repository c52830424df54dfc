import { isDeepStrictEqual } from "node:util";
import { isRecord } from "#kernel/api";
import type { SettingSchema } from "#kernel/contracts/settings";

type Values = Record<string, unknown>;

/**
 * The new value for the SleepyCode home folder, after VS Code's value changes from `before` to `after`. VS Code does not
 * show the home folder's value, so only the user's change is copied, and a rule added in the terminal stays.
 */
export function mergeSetting(
  schema: SettingSchema | undefined,
  home: unknown,
  before: unknown,
  after: unknown,
): unknown {
  if (isDeepStrictEqual(before, after)) return home;
  if (after === undefined && isDeepStrictEqual(home, before)) return undefined;
  if (isRecord(home) && isRecord(after ?? {})) {
    const [old, now] = [isRecord(before) ? before : {}, (after ?? {}) as Values];
    const merged = Object.keys({ ...home, ...now }).map((key): [string, unknown] => [
      key,
      mergeSetting(schema?.properties?.[key], home[key], old[key], now[key]),
    ]);
    return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
  }
  if (schema?.["x-stricter"] === "more" && Array.isArray(home) && Array.isArray(after ?? [])) {
    const others = (home as unknown[]).filter((entry) => !(Array.isArray(before) && before.includes(entry)));
    return [...new Set([...others, ...((after ?? []) as unknown[])])];
  }
  return after ?? home;
}
