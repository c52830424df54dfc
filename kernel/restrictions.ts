// Consent can lapse, but a restriction cannot: what trusted files restricted is recorded, and stays when they change.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Catalog, CodeLoader, Entry } from "./catalog.ts";
import type { Problem } from "./contracts/problems.ts";
import type { Plugin } from "./discovery.ts";
import type { Data, Restrictions } from "./trust.ts";

/** Stand for points in the record: the workspace's settings file, and the services that a plugin replaces. */
export const SETTINGS_RECORD = "(settings)";
const SERVICES_RECORD = "(services)";

/** The file or plugin folder that the user consents to. */
export const itemOf = ({ owner, path }: Entry): string => (owner ? dirname(path) : path);

/** The part of an entry that restricts, if any does. */
function restrictionIn({ name, data }: Entry, keys: string[]): Data | undefined {
  const present = keys.filter((key) => data[key] !== undefined);
  return present.length ? { name, ...Object.fromEntries(present.map((key) => [key, data[key]])) } : undefined;
}

const isAmong = (entries: Entry[], data: Data, keys: string[]): boolean =>
  entries.some((entry) => isDeepStrictEqual(restrictionIn(entry, keys), data));

/** Another provider of a service may be less strict than the one that replaced it. */
function replacedServices(plugin: Plugin, all: Plugin[]): Data[] {
  const others = all.filter(({ source }) => source !== "workspace").flatMap(({ manifest }) => manifest?.provides ?? []);
  return (plugin.manifest?.provides ?? []).filter((name) => others.includes(name)).map((name) => ({ name }));
}

const restrictingPoints = ({ points }: Catalog): string[] =>
  [...points].flatMap(([name, { restricts }]) => (restricts ? name : []));

/** Whether turning a plugin off would take a guard away. */
export function isGuard({ manifest }: Plugin, points: Catalog["points"]): boolean {
  return Object.keys(manifest?.contributes ?? {}).some((point) => points.get(point)?.restricts);
}

/** What the workspace's files restrict now, by file or plugin folder. */
export async function presentRestrictions(catalog: Catalog, loadCode: CodeLoader): Promise<Map<string, Restrictions>> {
  const all = new Map<string, Restrictions>();
  const isConsented = (path: string): boolean => catalog.places.workspace?.consents.allows(path) === true;
  const add = (item: string, point: string, data: Data | undefined): void => {
    if (data) all.set(item, { ...all.get(item), [point]: [...(all.get(item)?.[point] ?? []), data] });
  };
  for (const point of restrictingPoints(catalog)) {
    const { entries, held } = await catalog.contentsOf(point, loadCode);
    const waitingForScript = held.filter((entry) => isConsented(itemOf(entry)));
    for (const entry of [...entries, ...waitingForScript].filter(({ source }) => source === "workspace"))
      add(itemOf(entry), point, restrictionIn(entry, catalog.points.get(point)?.restricts ?? []));
  }
  for (const plugin of catalog.plugins.filter(
    ({ source, path }) => source === "workspace" && isConsented(dirname(path)),
  ))
    for (const service of replacedServices(plugin, catalog.plugins))
      add(dirname(plugin.path), SERVICES_RECORD, service);
  return all;
}

/** The restrictions of a point that the user had trusted, and that its entries no longer hold. */
export async function lapsedAt(point: string, catalog: Catalog, loadCode: CodeLoader): Promise<Entry[]> {
  const [keys, consents] = [catalog.points.get(point)?.restricts, catalog.places.workspace?.consents];
  if (!keys || !consents) return [];
  const { entries, held } = await catalog.contentsOf(point, loadCode);
  const present = [...entries, ...held.filter(({ waitsFor }) => waitsFor)];
  const lapsed = consents.recorded(point).flatMap(({ path, data }): Entry[] => {
    const isLost = !isAmong(present, data, keys) && !consents.isAsRecorded(path);
    return isLost ? [{ name: String(data.name), data, source: "workspace", path }] : [];
  });
  // What an earlier release trusted, and what runs a script that has changed, is known only from the present file.
  for (const entry of held.filter((each) => each.source !== "workspace" || consents.knows(itemOf(each)))) {
    const data = restrictionIn(entry, keys);
    if (data && !isAmong(lapsed, data, keys)) lapsed.push({ ...entry, data, path: itemOf(entry), owner: undefined });
  }
  return lapsed.filter(({ path }) => !isTurnedOff(path, catalog));
}

function isTurnedOff(item: string, { plugins, settings }: Catalog): boolean {
  return plugins.some(({ path, id }) => dirname(path) === item && settings.get("disabledPlugins").includes(id));
}

export interface Lapse {
  point: string;
  path: string;
  data: Data;
  /** The file still has it, but waits for consent. */
  isHeld: boolean;
  /** It needs code that is no longer trusted, so no run may start. */
  stopsRuns: boolean;
}

/** Every restriction that the user had trusted, and that the workspace's files no longer hold. */
export async function allLapses(catalog: Catalog, loadCode: CodeLoader): Promise<Lapse[]> {
  const lapses: Lapse[] = [];
  for (const point of restrictingPoints(catalog)) {
    const { code = false, restricts = [] } = catalog.points.get(point) ?? {};
    const { held } = await catalog.contentsOf(point, loadCode);
    for (const { path, data } of await lapsedAt(point, catalog, loadCode))
      lapses.push({ point, path, data, isHeld: isAmong(held, data, restricts), stopsRuns: code });
  }
  const consents = catalog.places.workspace?.consents;
  for (const { path, data } of consents?.recorded(SERVICES_RECORD) ?? [])
    if (!consents?.allows(path) && !isTurnedOff(path, catalog))
      lapses.push({ point: "services", path, data, isHeld: existsSync(path), stopsRuns: true });
  return lapses;
}

/** One problem for each file or plugin. */
export function problemsOfLapses(lapses: Lapse[]): Problem[] {
  const stopping = new Set(lapses.filter(({ stopsRuns }) => stopsRuns).map(({ path }) => path));
  // An entry that is held back has a problem of its own.
  const paths = lapses.filter(({ isHeld, stopsRuns }) => stopsRuns || !isHeld).map(({ path }) => path);
  return [...new Set(paths)].map((path) =>
    stopping.has(path)
      ? {
          path,
          message:
            'This plugin guards runs, and it was changed or removed after you trusted it. Read the change, then run "sleepycode trust".',
          severity: "error",
        }
      : { path, message: STILL_APPLIES, severity: "warning" },
  );
}

export const STILL_APPLIES =
  'It was changed or removed after you trusted it, so its earlier restrictions still apply. Read the change, then run "sleepycode trust".';

export const DAMAGED_RECORD =
  'This record of what you trusted cannot be read, so its restrictions are unknown. Run "sleepycode trust" or "sleepycode trust --revoke".';
