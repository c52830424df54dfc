// Consent to a hook, a task or a server covers the workspace's files that it runs.
import { relative, resolve } from "node:path";
import type { Entry } from "./catalog.ts";
import type { Problem } from "./contracts/problems.ts";
import { holds } from "./util/folders.ts";
import type { PointSpec } from "./product.ts";
import type { Places } from "./places.ts";
import { brokenPackage, scriptName, scriptsOf } from "./util/scripts.ts";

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
 * The script that keeps an entry from running, if one does. The user's own entry may name a script that they have never
 * been asked about, so only a change holds it back.
 */
export function untrustedScriptOf(entry: Entry, point: PointSpec | undefined, places: Places): string | undefined {
  const scripts = scriptsOfEntry(entry, point, places).flatMap(
    (path) => places.workspace?.consents.scriptAt(path) ?? [],
  );
  return scripts.find(({ state }) => state === "changed" || (state === "new" && entry.source === "workspace"))?.path;
}

export function problemOfScript({ name, path }: Entry, script: string, { workspace }: Places): Problem {
  const changed = `It runs ${scriptName(relative(workspace?.root ?? "", script))}, which is new or has changed since you trusted it. Read it, then run "sleepycode trust".`;
  const message = `"${name}" is not loaded. ${brokenPackage(script) ?? changed}`;
  return { path, message, severity: "warning" };
}
