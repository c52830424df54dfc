import { fold } from "#kernel/api";
import type { SettingOverrides, Settings, SettingSchema } from "#kernel/contracts/settings";
import { type CommandLine, usageError } from "./flags.ts";

/** The settings that a command line sets. The kernel checks them as it does any other layer. */
export function overridesOf({ given }: CommandLine, schemas: Settings["schemas"]): SettingOverrides {
  let overrides: unknown = {};
  for (const { flag, text } of given) {
    const root = { properties: schemas };
    if (flag.setting)
      overrides = assign(overrides, root, [flag.setting], (schema) =>
        text === undefined ? flag.value : valueOf(text, schema),
      );
    else if (flag.name === "set") {
      const [, key, value = ""] = /^(?:sleepycode\.)?([^=]+)=(.*)$/s.exec(text ?? "") ?? [];
      if (!key) throw usageError("set", `--set needs KEY=VALUE, but got "${text}".`, "For example: --set maxSteps=50.");
      overrides = assign(overrides, root, key in schemas ? [key] : key.split("."), (schema) => valueOf(value, schema));
    }
  }
  return overrides as SettingOverrides;
}

function assign(
  target: unknown,
  schema: SettingSchema,
  [typed, ...rest]: string[],
  read: (schema: SettingSchema) => unknown,
): unknown {
  if (typed === undefined) {
    const value = read(schema);
    // A second `--set permissions.deny=…` must not drop the first.
    return Array.isArray(target) && Array.isArray(value) ? [target, value].flat() : value;
  }
  const known = Object.entries(schema.properties ?? {}).find(([key]) => fold(key) === fold(typed));
  const [key, inner] = known ?? [typed, (schema.additionalProperties || {}) as SettingSchema];
  const record = { ...(target as SettingOverrides | undefined) };
  return { ...record, [key]: assign(record[key], inner, rest, read) };
}

function valueOf(text: string, schema: SettingSchema): unknown {
  if (schema.type === "string") return text;
  if (schema.type === "array" && !text.trimStart().startsWith("[")) {
    const items = text.split(",").map((item) => item.trim());
    return items.filter(Boolean).map((item) => valueOf(item, (schema.items ?? {}) as SettingSchema));
  }
  if ((schema.type === "number" || schema.type === "integer") && text.trim() && Number.isFinite(Number(text)))
    return Number(text);
  try {
    return JSON.parse(schema.type === "boolean" ? text.toLowerCase() : text);
  } catch {
    return text;
  }
}
