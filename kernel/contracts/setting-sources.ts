// Where the value of a setting comes from, in the words that every front end uses.
import type { SettingLayer, Settings } from "./settings.ts";

/** The layers that a user can save to. */
export type SavedIn = "user" | "workspace";

const shortPath = (path: string): string => path.split(/[/\\]/).slice(-2).join("/");

/** The layer of one of SleepyCode's two settings files. A workspace that is the user's own folder has none. */
export const layerOf = (where: SavedIn, { layers = [] }: Settings): SettingLayer | undefined =>
  layers.find(
    ({ origin, path }) => origin === where && (where === "user" || shortPath(path) === ".sleepycode/settings.json"),
  );

/** Such as `your settings` or `the environment variable SLEEPYCODE_MODEL`. */
export function layerName({ origin, path }: SettingLayer, key: string, settings: Settings): string {
  if (origin === "environment") return `the environment variable ${settings.schemas[key]?.["x-env"]}`;
  if (origin !== "user" && origin !== "workspace") return "a command-line flag";
  const owner = origin === "user" ? "your" : "this project's";
  return `${owner} ${path === layerOf(origin, settings)?.path ? "settings" : shortPath(path)}`;
}

/** The layers that set a key, the highest priority first. */
export const layersWith = (key: string, { layers = [] }: Settings): SettingLayer[] =>
  layers.filter(({ values }) => values[key] !== undefined).toReversed();

/** What a settings file says, even if it does not apply. */
export function savedValue(key: string, where: SavedIn, settings: Settings): unknown {
  const layer = layerOf(where, settings);
  return (layer?.written ?? layer?.values)?.[key];
}
