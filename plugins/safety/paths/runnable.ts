// The workspace's files that something runs with no approval: our hooks, servers and tasks, and git's hooks.
import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { holds, readText, scriptsOf } from "#kernel/api";
import { GIT } from "#kernel/contracts/git";
import type { Scope } from "#kernel/contracts/kernel";
import { entryAt, follow } from "./links.ts";
import { isConfig, isHookManager } from "./names.ts";

/** A command in the configuration of lefthook or pre-commit. */
const MANAGED_COMMAND = /^[ \t-]*(?:run|entry):[ \t]*(["']?)(.+)\1[ \t]*$/gm;

const NOUNS: Record<string, string> = { hooks: "hook", mcpServers: "MCP server", tasks: "task" };

const hookFolders = new WeakMap<Scope, Promise<string | undefined>>();

/** Undefined without git, or outside a repository. */
async function gitHookFolder(root: string, scope: Scope): Promise<string | undefined> {
  const git = await scope.find(GIT);
  const output = await git?.run(["rev-parse", "--git-path", "hooks"], { hooks: true }).catch(() => undefined);
  return output && resolve(root, output.text);
}

const entriesOf = (folder: string): string[] =>
  entryAt(follow(folder))?.isDirectory() ? readdirSync(folder).map((name) => join(folder, name)) : [];

function commandsIn(path: string): string[] {
  try {
    return [...readText(path).matchAll(MANAGED_COMMAND)].map((match) => match[2] ?? "");
  } catch {
    // The program that it configures cannot read it either.
    return [];
  }
}

async function runByGit(root: string, scope: Scope): Promise<string[]> {
  if (!hookFolders.has(scope)) hookFolders.set(scope, gitHookFolder(root, scope));
  const folder = await hookFolders.get(scope);
  const folders = [join(root, ".husky"), ...(folder && folder !== root ? [folder] : [])];
  const hooks = folders.flatMap(entriesOf).filter((path) => !path.endsWith(".sample"));
  const managed = readdirSync(root)
    .filter(isHookManager)
    .flatMap((name) => commandsIn(join(root, name)));
  // Nearly every git hook runs a package script, and package.json must stay an ordinary file to edit.
  const scripts = [...hooks.map((path) => [path]), ...managed].flatMap((command) =>
    scriptsOf(command, root, [root, ...hooks.map(dirname)], { viaBuildFiles: false }),
  );
  return [...folders, ...scripts];
}

export async function configurationOf(root: string, scope: Scope): Promise<{ path: string; runBy?: string }[]> {
  const named = readdirSync(root).filter((name) => name !== ".git" && isConfig(name));
  const all = [
    ...named.map((name) => ({ path: join(root, name) })),
    ...(await scope.scripts()).map(({ path, point, name }) => ({
      path: join(root, path),
      runBy: `The ${NOUNS[point] ?? point} "${name}"`,
    })),
    ...(await runByGit(root, scope)).map((path) => ({ path, runBy: "A git hook" })),
  ];
  return all
    .flatMap((each) => [each, { ...each, path: follow(each.path) }])
    .filter(({ path }) => path !== root && holds(root, path));
}
