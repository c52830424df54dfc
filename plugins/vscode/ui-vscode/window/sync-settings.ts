// Keeps the user's `sleepycode.*` settings in VS Code and the SleepyCode home folder from contradicting each other.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { conform, ifPresent, parseJsonc, readText, saveFile } from "#kernel/api";
import type { Host } from "#kernel/contracts/kernel";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { mergeSetting } from "./merge-setting.ts";

async function readValues(path: string): Promise<SettingOverrides> {
  const text = ifPresent(() => readText(path));
  return text ? ((await parseJsonc(text)).value as SettingOverrides) : {};
}

const readRecord = async (path: string): Promise<SettingOverrides> =>
  ((await readValues(path)).values ?? {}) as SettingOverrides;

/** From the file, because another window may have changed it a moment ago. */
async function readHome({ home, settings }: Host): Promise<SettingOverrides> {
  const entries = Object.entries(await readValues(join(home, "settings.json")));
  const values = Object.fromEntries(entries.map(([name, value]) => [name.replace(/^sleepycode\./i, ""), value]));
  return conform({ properties: settings.schemas }, values) as SettingOverrides;
}

/**
 * Copies what has changed in VS Code's `values` to the home folder, where the terminal reads it too. A null leaves the
 * home folder's value as it is. `record` is the file that has the values which were copied last.
 */
export async function copyChanges(
  host: Host,
  record: string,
  values: SettingOverrides,
  report: (error: unknown) => void,
): Promise<void> {
  const { schemas } = host.settings;
  const written = await readRecord(record);
  const changed = Object.keys(schemas).filter((key) => !isDeepStrictEqual(values[key] ?? undefined, written[key]));
  if (!changed.length) return;
  const home = await readHome(host);
  for (const key of changed) {
    try {
      const [before, after] = [written[key], values[key]].map((value) => conform(schemas[key], value));
      if (after !== null) await host.saveSetting(key, mergeSetting(schemas[key], home[key], before, after));
      written[key] = values[key] ?? undefined;
    } catch (error) {
      report(error);
    }
  }
  await saveFile(record, JSON.stringify({ version: 1, values: written }), 0o600);
}

/** The keys whose value in VS Code was copied, and has since been changed in the home folder. */
export async function outdatedKeys(host: Host, record: string, values: SettingOverrides): Promise<string[]> {
  const written = await readRecord(record);
  const copied = Object.keys(written).filter((key) => isDeepStrictEqual(values[key], written[key]));
  const home = copied.length ? await readHome(host) : {};
  return copied.filter((key) => {
    const schema = host.settings.schemas[key];
    return !isDeepStrictEqual(mergeSetting(schema, home[key], undefined, conform(schema, values[key])), home[key]);
  });
}
