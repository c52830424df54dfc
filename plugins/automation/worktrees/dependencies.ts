// A new checkout has none of the packages that the project needs.
import { constants, existsSync, realpathSync } from "node:fs";
import { appendFile, cp } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import type { Install, Worktree } from "#kernel/contracts/worktrees";
import type { Checkout } from "./checkout.ts";
import { copyVirtualenv, VIRTUALENVS } from "./virtualenv.ts";

const NODE_INSTALLS = {
  "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
  "yarn.lock": "yarn install --frozen-lockfile",
  "bun.lock": "bun install --frozen-lockfile",
  "bun.lockb": "bun install --frozen-lockfile",
  "package-lock.json": "npm ci",
  "npm-shrinkwrap.json": "npm ci",
};
const PYTHON_INSTALLS = {
  "uv.lock": "uv sync --frozen",
  "poetry.lock": "poetry install",
  "pdm.lock": "pdm sync",
  "Pipfile.lock": "pipenv sync --dev",
};
const INSTALLS = { ...NODE_INSTALLS, ...PYTHON_INSTALLS, "Gemfile.lock": "bundle install" };
export const LOCKFILES = Object.keys(INSTALLS);
const PACKAGES = /(^|\/)(node_modules|\.?venv|vendor)\/$/;

/** `folder` and those above it, as far as `top` or the root. */
function upwards(folder: string, top: string): string[] {
  return folder === top || dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder), top)];
}

/** A package of a monorepo has its lockfile further up. `has` says whether a file counts. */
export function installFor(folder: string, top: string, has: (path: string) => boolean): Install | undefined {
  return upwards(folder, top).flatMap((cwd) =>
    Object.entries(INSTALLS).flatMap(([lockfile, command]) => (has(join(cwd, lockfile)) ? { command, cwd } : [])),
  )[0];
}

/** Without a lockfile, an install could choose other versions than the user has. */
export async function copyNodeModules({ folder, path }: Worktree, top: string): Promise<void> {
  const folders = upwards(folder, path);
  if (folders.some((each) => Object.keys(NODE_INSTALLS).some((name) => existsSync(join(each, name))))) return;
  for (const target of folders.map((each) => join(each, "node_modules"))) {
    const source = join(top, relative(path, target));
    // A link would lead the agent's writes to the user's own files.
    if (!existsSync(source) || existsSync(target) || realpathSync.native(source) !== source) continue;
    await cp(source, target, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
  }
}

/** The user's virtualenvs are copied, unless `install` makes a new one. */
export async function copyVirtualenvs({ folder, path }: Worktree, top: string, install?: Install): Promise<void> {
  if (install && Object.values(PYTHON_INSTALLS).includes(install.command)) return;
  for (const each of upwards(folder, path))
    for (const name of VIRTUALENVS) await copyVirtualenv(relative(path, join(each, name)), resolve(top), path);
}

/** The packages that `work` adds are not the agent's work, also in a repository that does not ignore them. */
export async function ignoringPackages(checkout: Checkout, top: string, work: () => Promise<void>): Promise<void> {
  const query = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
  const before = new Set((await checkout.onFiles(query)).fields);
  try {
    await work();
  } finally {
    for (const folder of (await checkout.onFiles(query)).fields)
      if (PACKAGES.test(folder) && !before.has(folder)) await appendFile(join(top, folder, ".gitignore"), "\n*\n");
  }
}
