// Ignored files can be the result of a task, such as a report. Packages and caches can be made again.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Checkout } from "./checkout.ts";

const CACHE_FOLDER =
  /^(?:node_modules|bower_components|vendor|\.?venv|__pycache__|.+\.egg-info|\.(?:\w+[_-])?cache|\.(?:git|tox|nox|gradle|next|nuxt|turbo|yarn|pnpm-store|svelte-kit|nyc_output|terraform))$/;
const CACHE_FILE = /^\.(?:DS_Store|eslintcache|coverage)$|\.(?:py[co]|tsbuildinfo)$/;
const CACHE_MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg"];

function isCache(top: string, folder: string): boolean {
  return CACHE_FOLDER.test(basename(folder)) || CACHE_MARKERS.some((name) => existsSync(join(top, folder, name)));
}

/** `path` is from `top`, and ends with a slash if it is a folder. */
function filesAt(top: string, path: string): string[] {
  if (!path.endsWith("/")) return CACHE_FILE.test(basename(path)) ? [] : [path];
  if (isCache(top, path)) return [];
  return readdirSync(join(top, path), { withFileTypes: true }).flatMap((entry) =>
    filesAt(top, `${path}${entry.name}${entry.isDirectory() ? "/" : ""}`),
  );
}

export async function ignoredFiles(checkout: Checkout, top: string): Promise<string[]> {
  const { fields } = await checkout.onFiles([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  // Git lists both a folder that contains only ignored files, and those files.
  let folder: string | undefined;
  return fields.sort().flatMap((path) => {
    if (folder && path.startsWith(folder)) return [];
    folder = path.endsWith("/") ? path : undefined;
    return filesAt(top, path);
  });
}
