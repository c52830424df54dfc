// One setting as the page shows it: its values, and where the one in use comes from.
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "#kernel/api";
import { layerName, layerOf, layersWith, type SavedIn, savedValue } from "#kernel/contracts/setting-sources";
import type { SettingSchema, Settings } from "#kernel/contracts/settings";

export interface SettingView {
  key: string;
  schema: SettingSchema;
  /** The layers that the value in use comes from, the highest priority first. Empty for the default. */
  sources: string[];
  /** Absent for the default. */
  value?: unknown;
  /** What each settings file has. */
  saved: Partial<Record<SavedIn, unknown>>;
  /** For each file: the layer with higher priority that gives another value. */
  overriddenBy: Partial<Record<SavedIn, string>>;
  /** The project's value waits for the user's trust. */
  isIgnored: boolean;
  /** It may contain a credential, so its values are only summaries, and it is edited in the file. */
  isFileOnly: boolean;
}

const SECRET_NAME = /(key|token|secret|password)$|^(headers|env)$/i;

function mayHoldSecret(name: string, value: unknown): boolean {
  if (isRecord(value))
    return SECRET_NAME.test(name) || Object.entries(value).some(([key, inner]) => mayHoldSecret(key, inner));
  if (typeof value !== "string") return Array.isArray(value) && value.some((item) => mayHoldSecret(name, item));
  return SECRET_NAME.test(name) || /^\w+:\/\/\S*[@?]\S*$/.test(value);
}

/** Servers, endpoints and the like, whose entries can hold anything. */
function isFreeForm({ type, properties, items }: SettingSchema): boolean {
  return ([type].flat().includes("object") && !properties) || (isRecord(items) && items.type === "object");
}

function summaryOf(value: unknown): string | undefined {
  if (isRecord(value)) return Object.keys(value).join(", ") || "empty";
  if (Array.isArray(value)) return value.length === 1 ? "1 entry" : `${value.length} entries`;
  return value === undefined ? undefined : "hidden";
}

export function settingView(key: string, schema: SettingSchema, settings: Settings): SettingView {
  const layers = layersWith(key, settings);
  const isMerged = schema["x-stricter"] === "more" || [schema.type].flat().includes("object");
  const value = layers.length ? settings.get(key) : undefined;
  const [user, workspace] = [savedValue(key, "user", settings), savedValue(key, "workspace", settings)];
  const isFileOnly =
    isFreeForm(schema) ||
    (schema.type === "string" && SECRET_NAME.test(key)) ||
    [value, user, workspace].some((each) => mayHoldSecret(key, each));
  const shown = (each: unknown): unknown => (isFileOnly ? summaryOf(each) : each);
  const overrider = (where: SavedIn, saved: unknown): string | undefined => {
    const [top, own, all] = [layers[0], layerOf(where, settings), settings.layers ?? []];
    const isAbove = top && own && all.indexOf(top) > all.indexOf(own);
    return isAbove && !isMerged && !isDeepStrictEqual(saved, value) ? layerName(top, key, settings) : undefined;
  };
  const applied = layerOf("workspace", settings)?.values[key];
  return {
    key,
    schema,
    sources: [...new Set(layers.slice(0, isMerged ? undefined : 1).map((layer) => layerName(layer, key, settings)))],
    value: shown(value),
    saved: { user: shown(user), workspace: shown(workspace) },
    overriddenBy: { user: overrider("user", user), workspace: overrider("workspace", workspace) },
    isIgnored: workspace !== undefined && !isDeepStrictEqual(workspace, applied),
    isFileOnly,
  };
}
