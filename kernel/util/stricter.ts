// Compares and merges the values of settings, by the `x-stricter` of their schemas.
import { isDeepStrictEqual } from "node:util";
import type { SettingSchema } from "../contracts/settings.ts";
import { isRecord } from "./records.ts";

export function holdsPolicy(schema: SettingSchema | undefined): boolean {
  return schema?.["x-stricter"] !== undefined || Object.values(schema?.properties ?? {}).some(holdsPolicy);
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The value that allows only what both allow. Where the schema does not say, and in a tie, it is `own`. */
export function stricterOf(schema: SettingSchema | undefined, own: unknown, other: unknown): unknown {
  const way = schema?.["x-stricter"];
  if (way === undefined) {
    if (!schema?.properties || !isRecord(own) || !isRecord(other)) return own;
    const keys = Object.keys({ ...own, ...other });
    const entries = keys.map((key) => [key, stricterOf(schema.properties?.[key], own[key], other[key])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  if (way === "fewer") return own && listOf(own).filter((entry) => listOf(other).includes(entry));
  if (own === undefined || other === undefined) return own ?? other;
  if (way === "more") return [...new Set([...listOf(own), ...listOf(other)])];
  if (way === "first") return listOf(schema?.enum).indexOf(other) < listOf(schema?.enum).indexOf(own) ? other : own;
  if (way === "lower") return (Number(other) || Infinity) < (Number(own) || Infinity) ? other : own;
  return other === way ? other : own;
}

/** One setting after a higher layer: objects merge key by key, and lists marked `more` add up. */
export function merge(schema: SettingSchema | undefined, lower: unknown, higher: unknown): unknown {
  if (schema?.["x-stricter"] === "more" && Array.isArray(lower) && Array.isArray(higher))
    return [...new Set<unknown>([lower, higher].flat())];
  if (!isRecord(lower) || !isRecord(higher)) return higher;
  const merged = Object.entries(higher).map(([key, value]) => [
    key,
    merge(schema?.properties?.[key], lower[key], value),
  ]);
  return { ...lower, ...Object.fromEntries(merged) };
}

/** Whether `value` is at least as strict as `current`. */
export function tightens(schema: SettingSchema, current: unknown, value: unknown): boolean {
  if (schema["x-stricter"] === "more") return true;
  return isDeepStrictEqual(value, schema["x-stricter"] === undefined ? current : stricterOf(schema, value, current));
}
