// When a trusted file changes, the user's consent to it lapses (ends). Its recorded restrictions continue to apply.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Catalog } from "./catalog.ts";
import type { Entry } from "./file-contributions.ts";
import { POLICY_SETTINGS } from "./contracts/kernel.ts";
import type { Problem } from "./contracts/problems.ts";
import type { Plugin } from "./discovery.ts";
import { tightened } from "./settings.ts";
import { type Data, type Restrictions, SERVICES_RECORD, STILL_APPLIES } from "./trust-record.ts";
import { TRUST_ACTION, untrustedProblem } from "./util/actions.ts";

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

/** What the workspace's files restrict now, by file or plugin folder. */
export async function presentRestrictions(catalog: Catalog): Promise<Map<string, Restrictions>> {
  const all = new Map<string, Restrictions>();
  const isConsented = (path: string): boolean => catalog.locations.workspace?.consents.allows(path) === true;
  const add = (item: string, point: string, data: Data | undefined): void => {
    if (data) all.set(item, { ...all.get(item), [point]: [...(all.get(item)?.[point] ?? []), data] });
  };
  for (const point of restrictingPoints(catalog)) {
    const { entries, held } = await catalog.contentsOf(point);
    const waitingForScript = held.filter((entry) => isConsented(itemOf(entry)));
    for (const entry of [...entries, ...waitingForScript].filter(({ source }) => source === "workspace"))
      add(itemOf(entry), point, restrictionIn(entry, catalog.points.get(point)?.restricts ?? []));
  }
  for (const plugin of catalog.plugins.filter(({ source }) => source === "workspace")) {
    const folder = dirname(plugin.path);
    if (isConsented(folder))
      for (const each of replacedServices(plugin, catalog.plugins)) add(folder, SERVICES_RECORD, each);
  }
  return all;
}

/** The restrictions of a point that the user had trusted, and that its entries no longer hold. */
export async function lapsedAt(point: string, catalog: Catalog): Promise<Entry[]> {
  const [keys, consents] = [catalog.points.get(point)?.restricts, catalog.locations.workspace?.consents];
  if (!keys || !consents) return [];
  const { entries, held } = await catalog.contentsOf(point);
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
export async function allLapses(catalog: Catalog): Promise<Lapse[]> {
  const lapses: Lapse[] = [];
  for (const point of restrictingPoints(catalog)) {
    const { code = false, restricts = [] } = catalog.points.get(point) ?? {};
    const { held } = await catalog.contentsOf(point);
    for (const { path, data } of await lapsedAt(point, catalog))
      lapses.push({ point, path, data, isHeld: isAmong(held, data, restricts), stopsRuns: code });
  }
  const consents = catalog.locations.workspace?.consents;
  for (const { path, data } of consents?.recorded(SERVICES_RECORD) ?? [])
    if (!consents?.allows(path) && !isTurnedOff(path, catalog))
      lapses.push({ point: "services", path, data, isHeld: existsSync(path), stopsRuns: true });
  return lapses;
}

/** One problem for each file or plugin. */
function problemsOfLapses(lapses: Lapse[]): Problem[] {
  const stopping = new Set(lapses.filter(({ stopsRuns }) => stopsRuns).map(({ path }) => path));
  // An entry that is not loaded has a problem of its own.
  const paths = lapses.filter(({ isHeld, stopsRuns }) => stopsRuns || !isHeld).map(({ path }) => path);
  return [...new Set(paths)].map((path) => {
    const problem = untrustedProblem(path, STILL_APPLIES);
    return stopping.has(path) ? { ...problem, message: GUARD_CHANGED, severity: "error" } : problem;
  });
}

const GUARD_CHANGED =
  "This plugin enforces safety rules, and it was changed or removed after you trusted it. Review the change and trust it to continue.";

const DAMAGED_RECORD =
  "This record of what you trusted cannot be read, so its restrictions are unknown. Trust the folder again, or revoke its trust.";

/** Completes the settings with what only plugins can read: the rules in other files, and lapsed restrictions. */
export async function addRestrictions(catalog: Catalog): Promise<void> {
  const consents = catalog.locations.workspace?.consents;
  if (!consents) return;
  const { entries, problems } = await catalog.contentsOf(POLICY_SETTINGS);
  for (const { path, source, data } of [...entries, ...(await lapsedAt(POLICY_SETTINGS, catalog))]) {
    const layer = await catalog.layers.check(path, data.settings as Data);
    catalog.settings = tightened(catalog.settings, layer, source === "workspace" ? source : "user");
  }
  const mayHaveLapsed = consents.hasChangedRestrictions || catalog.plugins.some(({ state }) => state === "untrusted");
  const lapses = mayHaveLapsed ? problemsOfLapses(await allLapses(catalog)) : [];
  const actions = [TRUST_ACTION, { label: "Revoke trust", command: ["trust", "--revoke"] }];
  if (consents.isDamaged) lapses.push({ path: consents.path, message: DAMAGED_RECORD, severity: "error", actions });
  catalog.settings = catalog.settings.with({ path: "", values: {}, problems: [...problems, ...lapses] }, "workspace");
}
