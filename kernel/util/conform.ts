import { fold } from "./names.ts";
import { isRecord } from "./records.ts";

/** Respells keys and choices as the schema has them, so that `Max_Steps` is `maxSteps` and `Ask` is `ask`. */
export function conform(schema: unknown, value: unknown): unknown {
  if (!isRecord(schema)) return value;
  if (typeof value === "string" && Array.isArray(schema.enum)) {
    const aliases = isRecord(schema["x-aliases"]) ? Object.entries(schema["x-aliases"]) : [];
    const choices = [...schema.enum.map((choice: unknown) => [choice, choice]), ...aliases];
    return choices.find(([name]) => fold(String(name)) === fold(value))?.[1] ?? value;
  }
  if (Array.isArray(value)) return value.map((item) => conform(schema.items, item));
  if (!isRecord(value)) return value;
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const result = new Map<string, unknown>();
  for (const [typed, item] of Object.entries(value)) {
    const known = Object.hasOwn(properties, typed)
      ? typed
      : Object.keys(properties).find((key) => fold(key) === fold(typed));
    // Two spellings of one key stay apart, and validation then reports the odd one.
    const key = known && !Object.hasOwn(value, known) && !result.has(known) ? known : typed;
    result.set(key, conform(known ? properties[known] : schema.additionalProperties, item));
  }
  return Object.fromEntries(result);
}
