import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { TRUST_ACTION, untrustedProblem } from "./util/actions.ts";
import { isRecord } from "./util/records.ts";
import type { Action, Problem } from "./contracts/problems.ts";
import type { SettingLayer, SettingOrigin, SettingOverrides, Settings, SettingValues } from "./contracts/settings.ts";
import type { Locations } from "./locations.ts";
import { SETTINGS_RECORD, STILL_APPLIES } from "./trust-record.ts";
import type { Layer, LayerReader, SettingSchemas } from "./settings-files.ts";
import { holdsPolicy, merge, stricterOf, tightens } from "./util/stricter.ts";

export const SETTINGS_FILE = "settings.json";
const USER_ONLY = "it cannot be set in workspace settings. Move it to your user settings.";

/** Settings after some layers. Adding a layer gives a new object, so a run's settings never change under it. */
export class LayeredSettings implements Settings {
  constructor(
    readonly schemas: SettingSchemas,
    private readonly values: SettingOverrides = {},
    private readonly origins: Record<string, SettingOrigin> = {},
    readonly problems: readonly Problem[] = [],
    readonly below?: Settings,
    readonly layers: readonly SettingLayer[] = [],
  ) {}

  get<Key extends keyof SettingValues>(key: Key): SettingValues[Key];
  get(key: string): unknown;
  get(key: string): unknown {
    return this.values[key] ?? this.schemas[key]?.default;
  }

  origin(key: string): SettingOrigin {
    return this.origins[key] ?? "default";
  }

  with(layer: Layer, origin: SettingOrigin): LayeredSettings {
    const [values, origins] = [{ ...this.values }, { ...this.origins }];
    for (const [key, value] of Object.entries(layer.values)) {
      values[key] = merge(this.schemas[key], this.get(key), value);
      origins[key] = origin;
    }
    const layers = [...this.layers, { ...layer, origin }];
    return new LayeredSettings(this.schemas, values, origins, [...this.problems, ...layer.problems], this, layers);
  }
}

export async function loadSettings(reader: LayerReader, locations: Locations): Promise<LayeredSettings> {
  const user = await reader.readFile(join(locations.home, SETTINGS_FILE));
  let settings = new LayeredSettings(reader.schemas).with(user, "user");
  if (locations.workspace?.config) {
    const { config, consents } = locations.workspace;
    const layer = await reader.readFile(join(config, SETTINGS_FILE));
    const distrust = consents.allows(layer.path) ? undefined : { why: consents.reason, actions: [TRUST_ACTION] };
    settings = settings.with(restrict(layer, settings, distrust), "workspace");
    const trusted = trustedSettings(locations);
    if (trusted) settings = withTrusted(settings, await reader.check(layer.path, trusted));
  }
  if (locations.untrustedSettings) {
    const layer = await reader.check(locations.untrustedSettings.path, locations.untrustedSettings.values);
    const why =
      "this file can only make the safety settings stricter. Move the setting to .sleepycode/settings.json or your user settings.";
    settings = settings.with(restrict(layer, settings, { why }), "workspace");
  }
  return settings
    .with(await reader.readEnvironment(locations.env), "environment")
    .with(await reader.check("command line", locations.flags), "flag");
}

/** The settings whose values must outlast a lapse of consent. */
export function restrictingSettings(values: SettingOverrides, schemas: SettingSchemas): SettingOverrides {
  const restricts = (key: string, schema = schemas[key]): boolean =>
    schema?.["x-scope"] !== "user" && (holdsPolicy(schema) || schema?.["x-keep"] === true || key === "disabledPlugins");
  return Object.fromEntries(Object.entries(values).filter(([key]) => restricts(key)));
}

/** What the workspace's settings file restricted when it was trusted, if it has changed since. */
export function trustedSettings({ workspace }: Locations): SettingOverrides | undefined {
  const [record] = workspace?.consents.recorded(SETTINGS_RECORD) ?? [];
  return record && !workspace?.consents.allows(record.path) ? record.data : undefined;
}

/** Takes from a layer only what is stricter than `settings`. */
export function tightened(settings: LayeredSettings, layer: Layer, origin: SettingOrigin): LayeredSettings {
  const stricter = Object.entries(layer.values).flatMap(([key, value]): [string, unknown][] => {
    const [schema, now] = [settings.schemas[key], settings.get(key)];
    // A list of what is allowed limits nothing where the layer leaves it out.
    const both = stricterOf(schema, now, isRecord(now) && isRecord(value) ? { ...now, ...value } : value);
    return holdsPolicy(schema) && (isDeepStrictEqual(both, value) || !isDeepStrictEqual(both, now))
      ? [[key, both]]
      : [];
  });
  return settings.with({ ...layer, values: withoutAllowances(Object.fromEntries(stricter), settings) }, origin);
}

/** Brings back the restrictions of the workspace's file as it was trusted. */
function withTrusted(present: LayeredSettings, trusted: Layer): LayeredSettings {
  const kept = Object.entries(trusted.values).filter(([key]) => present.schemas[key]?.["x-keep"]);
  const layer = { ...trusted, problems: [] };
  const settings = tightened(present, layer, "workspace").with(
    { ...layer, values: Object.fromEntries(kept) },
    "workspace",
  );
  const differs = Object.keys(trusted.values).some((key) => !isDeepStrictEqual(settings.get(key), present.get(key)));
  const problems = differs ? [untrustedProblem(trusted.path, STILL_APPLIES)] : [];
  return settings.with({ ...layer, values: {}, problems }, "workspace");
}

/** Adds to a layer's values what must come with them when the user has not consented to them. */
function withoutAllowances(values: SettingOverrides, below: Settings): SettingOverrides {
  const all = { ...values };
  for (const turnedOn of Object.keys(values).filter((key) => values[key] && !below.get(key))) {
    for (const [key, value] of Object.entries(below.schemas[turnedOn]?.["x-if-untrusted"] ?? {}))
      all[key] = stricterOf(below.schemas[key], all[key] ?? below.get(key), value);
  }
  return all;
}

/** What a workspace's file may set. `distrust` says why the user has not consented to it, if they have not. */
function restrict(layer: Layer, below: Settings, distrust: { why: string; actions?: Action[] } | undefined): Layer {
  const problems = [...layer.problems];
  const permitted = (
    schemas: SettingSchemas,
    values: SettingOverrides,
    current: (key: string) => unknown,
    at: string[],
  ): SettingOverrides => {
    const kept = Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
      const [schema, now, keys] = [schemas[key] ?? {}, current(key), [...at, key]];
      const userOnly = schema["x-scope"] === "user";
      if (!userOnly && schema["x-scope"] !== "any" && schema.properties && isRecord(value)) {
        return [[key, permitted(schema.properties, value, (inner) => (isRecord(now) ? now[inner] : undefined), keys)]];
      }
      if (!userOnly && (!distrust || schema["x-scope"] === "any" || tightens(schema, now, value)))
        return [[key, value]];
      const { why, actions } = userOnly || !distrust ? { why: USER_ONLY, actions: undefined } : distrust;
      const message = `"${keys.join(".")}" is ignored, because ${why}`;
      problems.push({ path: layer.path, line: layer.document?.lineOf(keys), message, severity: "warning", actions });
      return [];
    });
    return Object.fromEntries(kept);
  };
  const values = permitted(below.schemas, layer.values, (key) => below.get(key), []);
  return { ...layer, written: layer.values, values: distrust ? withoutAllowances(values, below) : values, problems };
}
