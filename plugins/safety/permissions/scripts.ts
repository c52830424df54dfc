// A file that will run without approval is configuration, and approving an edit to it trusts the new version.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fileOfScript, holds, ifPresent, packageCommands } from "#kernel/api";
import type { Paths, ResolvedPath } from "#kernel/contracts/files";
import { MEMORY_FILE } from "#kernel/contracts/instructions";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Effect, EffectRecord, ToolStage } from "#kernel/contracts/tools";

/** How a diff says that it leaves out some of the new text. */
const LEFT_OUT = /^Binary file: |^\\ \d+ more characters are not shown$|^\+.*\[redacted\]/m;

export function whyConfiguration(subject: "command" | "edit", { relative, runBy }: ResolvedPath): string {
  return `This ${subject} changes ${relative}, which is a configuration file.${runBy ? ` ${runBy} runs it without asking.` : ""}`;
}

/** An edit of package.json may leave a script as it is. What a command will write is not known. */
function mayChange(effect: Effect, script: string): boolean {
  if (effect.kind !== "file.write" || fileOfScript(script) === script) return true;
  return !isDeepStrictEqual(packageCommands(script), packageCommands(script, effect.after.toString()));
}

/** The same boundary, in which the scripts that the effect may change are configuration too. */
export async function withScripts(paths: Paths, effect: Effect, { scope }: Run): Promise<Paths> {
  const scripts = (await paths.configuration?.(scope)) ?? [];
  const classify: Paths["classify"] = (given, options) => {
    const path = paths.classify(given, options);
    if (!["workspace", "config"].includes(path.class) || path.relative === MEMORY_FILE) return path;
    // On macOS and Windows, another letter case opens the same file.
    const found = scripts.filter(
      (each) =>
        holds(fileOfScript(each.path).toLowerCase(), path.absolute.toLowerCase()) && mayChange(effect, each.path),
    );
    return found.length ? { ...path, class: "config", runBy: found.find(({ runBy }) => runBy)?.runBy } : path;
  };
  return { classify, admit: paths.admit.bind(paths), openAmong: paths.openAmong.bind(paths) };
}

/** The diff of a move leaves out the lines that stay the same. */
const isWhole = (record: EffectRecord | undefined): boolean =>
  !!record && "diff" in record && !record.movedFrom && !LEFT_OUT.test(record.diff);

/** Trusts the scripts whose changes the user has just approved. */
export const trustApprovedScripts: ToolStage = async ({ id, effects }, { run }, next) => {
  const start = run.thread.events.findLast((event) => event.type === "tool-start" && event.callId === id);
  if (start?.type !== "tool-start" || start.allowedBy !== "user" || start.risk !== "R4") return next();
  const { root, configRoot, trust } = await run.scope.get(WORKSPACE);
  // Trust applies to the original folder's file, which an edit in a worktree does not change.
  if (root !== configRoot) return next();
  const scripts = (await run.scope.scripts()).map(({ path }) => join(root, path));
  const edits = effects.flatMap((effect, index) => {
    if (effect.kind !== "file.write" || !isWhole(start.effects[index])) return [];
    // The diff does not show a change that someone else made before it.
    const seen = scripts.filter(
      (path) =>
        fileOfScript(path) === effect.path &&
        (trust.allows(path) || (!existsSync(path) && !packageCommands(path).length)),
    );
    return seen.map((path) => ({ path, effect }));
  });
  const result = await next();
  const written = edits.filter(({ effect }) => ifPresent(() => readFileSync(effect.path))?.equals(effect.after));
  if (written.length) await trust.consent(written.map(({ path }) => path));
  return result;
};
