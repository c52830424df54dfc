import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPresent, isJsonObject, SleepyError } from "#kernel/api";
import type { PluginStatus } from "#kernel/contracts/kernel";
import type { PluginOrigin } from "#kernel/contracts/plugin-sources";

export const ORIGIN_FILE = ".sleepycode-origin.json";
const VERSION = 1;

export function originText({ source, commit }: PluginOrigin): string {
  return `${JSON.stringify({ version: VERSION, source, commit }, null, 2)}\n`;
}

/** Only a plugin in the home folder has one. A repository could otherwise choose what an update installs. */
export function originOf({ source: layer, path }: PluginStatus): PluginOrigin | undefined {
  const text = layer === "user" && ifPresent(() => readFileSync(join(dirname(path), ORIGIN_FILE), "utf8"));
  if (!text || !isJsonObject(text)) return undefined;
  const { version, source, commit } = JSON.parse(text) as Partial<PluginOrigin> & { version?: number };
  return version === VERSION && typeof source === "string" ? { source, commit } : undefined;
}

export function originToUpdate(plugin: PluginStatus): PluginOrigin {
  const origin = originOf(plugin);
  if (origin) return origin;
  throw new SleepyError({
    code: "usage.no-origin",
    problem: `SleepyCode does not know where "${plugin.id}" came from, so it cannot update it.`,
    next:
      plugin.source === "built-in" ? "A built-in plugin is updated with SleepyCode." : "Install it from its source.",
  });
}
