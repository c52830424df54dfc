import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";

/** Imports a module of `folder` past Node's caches. `version` must change whenever the folder's files do. */
export function importFresh(folder: string, name: string, version: string): Promise<unknown> {
  const file = join(folder, name);
  const { cache } = createRequire(file);
  const prefix = realpathSync(folder) + sep;
  for (const cached of Object.keys(cache)) if (cached.startsWith(prefix)) delete cache[cached];
  // Node caches ES modules by URL, so an edited one needs a new URL.
  return import(`${pathToFileURL(file).href}?${version}`);
}
