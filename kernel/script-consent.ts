// Consent to a hook, a task or a server covers the workspace's files that it runs.
import { relative, resolve } from "node:path";
import type { Entry } from "./catalog.ts";
import type { Problem } from "./contracts/problems.ts";
import { holds } from "./folders.ts";
import type { PointSpec } from "./manifests.ts";
import type { Places } from "./places.ts";
import { scriptsOf } from "./scripts.ts";

/** The workspace's files that an entry's commands run. Some may not exist. */
export function scriptsOfEntry({ data }: Entry, point: PointSpec | undefined, { workspace, home }: Places): string[] {
  if (!workspace || !point?.runs) return [];
  const { root } = workspace;
  const cwd = resolve(root, typeof data.cwd === "string" ? data.cwd.replace(/^\$\{\w+\}/, ".") : "");
  const commands = point.runs.flatMap((key): (string | string[])[] => {
    const command = data[key];
    if (typeof command !== "string") return [];
    return [Array.isArray(data.args) ? [command, ...data.args.map(String)] : command];
  });
  return commands
    .flatMap((command) => scriptsOf(command, cwd, [root]))
    .filter((path) => isWorkspaceFile(path, root, home));
}

/** SleepyCode's home may lie inside the workspace, and what it holds is the user's own. */
export function isWorkspaceFile(path: string, root: string, home: string): boolean {
  return holds(root, path) && !(holds(root, home) && holds(home, path));
}

/**
 * Why an entry may not run, if one of its scripts stands in the way. The user's own entry may name a script that they
 * have never been asked about, so only a change holds it back.
 */
export function whyScriptHolds(entry: Entry, point: PointSpec | undefined, places: Places): Problem | undefined {
  if (!places.workspace) return undefined;
  const { root, consents } = places.workspace;
  const scripts = scriptsOfEntry(entry, point, places).flatMap((path) => consents.scriptAt(path) ?? []);
  const script = scripts.find(({ state }) => state === "changed" || (state === "new" && entry.source === "workspace"));
  if (!script) return undefined;
  const name = relative(root, script.path);
  const message = `"${entry.name}" is not loaded. It runs ${name}, which is new or has changed since you trusted it. Read that file, then run "sleepycode trust".`;
  return { path: entry.path, message, severity: "warning" };
}
