// Commands change files and tell nobody, so the disk is compared with what a server last saw.
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { holds, ifPresent } from "#kernel/api";
import type { Assignment } from "./installed.ts";
import { idOf } from "./known-servers.ts";
import { namesIn, VIRTUALENVS } from "./programs.ts";

const LOCKFILE = /^(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|[tj]sconfig\..+\.json|.+\.lock)$/;

export interface DiskState {
  /** A stamp for each of the language's files, which changes when the file does. */
  sources: Map<string, string>;
  /** Changes with the project's configuration and its installed packages. */
  setup: string;
}

function stampOf(path: string): string {
  const stats = ifPresent(() => statSync(path));
  return stats ? `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}` : "";
}

function packageFolders(folder: string): string[] {
  const inVirtualenvs = VIRTUALENVS.flatMap((name) => [
    join(folder, name, "Lib"),
    ...namesIn(join(folder, name, "lib")).map((python) => join(folder, name, "lib", python)),
  ]);
  return [join(folder, "node_modules"), ...inVirtualenvs.map((each) => join(each, "site-packages"))];
}

/** `files` are the workspace's, as absolute paths. */
export function diskState({ language, folder }: Assignment, files: string[]): DiskState {
  const own = files.filter((path) => holds(folder, path));
  const isSetup = (name: string): boolean => language.manifests.includes(name) || LOCKFILE.test(name);
  const configuration = own.filter((path) => isSetup(basename(path))).sort();
  // Tools keep their caches under names that start with a dot.
  const packages = packageFolders(folder).flatMap((each) => namesIn(each).filter((name) => !name.startsWith(".")));
  return {
    sources: new Map(own.filter((path) => idOf(language, path)).map((path) => [path, stampOf(path)])),
    setup: [...configuration.map((path) => path + stampOf(path)), ...packages].join("\n"),
  };
}

export function differences(before: DiskState, now: DiskState): Record<"created" | "changed" | "deleted", string[]> {
  const paths = [...now.sources.keys()];
  return {
    created: paths.filter((path) => !before.sources.has(path)),
    changed: paths.filter((path) => before.sources.has(path) && before.sources.get(path) !== now.sources.get(path)),
    deleted: [...before.sources.keys()].filter((path) => !now.sources.has(path)),
  };
}
