import type { Entry } from "./catalog.ts";
import type { Source } from "./contracts/kernel.ts";
import type { Problem } from "./contracts/problems.ts";
import type { PointSpec } from "./product.ts";
import { fold } from "./util/names.ts";
import type { Consents } from "./trust.ts";

const SOURCES: Source[] = ["built-in", "user", "workspace"];

export interface Chosen {
  entries: Entry[];
  /** Those that need consent, because their name is taken. */
  held: Entry[];
  problems: Problem[];
}

/** Every name that selects an entry. A command is also selected by its first word. */
function namesOf({ name, data, fileName = name }: Entry, point: PointSpec | undefined): string[] {
  const aliases = Array.isArray(data.aliases) ? data.aliases.map(String) : [];
  return [name, fileName, ...aliases, ...(point?.code ? name.split(" ", 1) : [])].map(fold);
}

/** Of the entries with one name, keeps that of the strongest source. */
export function chooseEntries(all: Entry[], point: PointSpec | undefined, consents: Consents | undefined): Chosen {
  const sorted = all.toSorted((a, b) => SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source));
  if (point?.additive) return { entries: sorted, held: [], problems: [] };
  const [byName, held, problems] = [new Map<string, Entry>(), [] as Entry[], [] as Problem[]];
  const add = (entry: Entry): void => {
    if (point?.code && !entry.owner && byName.get(entry.name)?.owner) {
      const message = `It is not used, because "${entry.name}" is taken by a plugin's code. Rename it.`;
      problems.push({ path: entry.path, message, severity: "warning" });
    } else byName.set(entry.name, entry);
  };
  const untrusted = new Set(
    sorted.filter(({ source, owner, path }) => source === "workspace" && !owner && !consents?.allows(path)),
  );
  for (const entry of sorted) if (!untrusted.has(entry)) add(entry);
  // Otherwise a repository could lift a restriction by shipping a namesake of the file that sets it.
  const addUnlessTaken = (entries: Entry[]): void => {
    if (!entries.length) return;
    const taken = new Map(
      [...byName.values()].flatMap((entry) => namesOf(entry, point).map((name) => [name, entry] as const)),
    );
    for (const entry of entries) {
      const other = taken.get(fold(entry.name));
      if (!other || (point?.code && other.owner && other.name === entry.name)) add(entry);
      else {
        const message = `It does not replace the ${other.source} "${other.name}", because ${consents?.advice}`;
        problems.push({ path: entry.path, message, severity: "warning" });
        held.push(entry);
      }
    }
  };
  // A file whose restrictions were recorded with the folder's trust keeps its name, though it never needed consent.
  addUnlessTaken([...untrusted].filter(({ path }) => consents?.hasRecord(path)));
  addUnlessTaken([...untrusted].filter(({ path }) => !consents?.hasRecord(path)));
  return { entries: [...byName.values()], held, problems };
}
