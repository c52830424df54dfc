// Compares policy settings, by the `x-stricter` of their schemas.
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
