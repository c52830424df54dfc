// Plain JavaScript, because Rollup's configuration imports it.
import { readdirSync } from "node:fs";

const ROOT = new URL("..", import.meta.url);

function foldersIn(path) {
  return readdirSync(new URL(path, ROOT), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => [name, `${path}/${name}`]);
}

/** The folder of each built-in plugin, `plugins/GROUP/ID`, by id and sorted by id. */
export function pluginFolders() {
  const plugins = foldersIn("plugins").flatMap(([, group]) => foldersIn(group));
  return new Map(plugins.sort(([a], [b]) => (a < b ? -1 : 1)));
}
