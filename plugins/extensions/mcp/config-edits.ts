import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import {
  DocumentError,
  formatProblem,
  isRecord,
  parseJsonc,
  readText,
  saveFile,
  setJsonValue,
  SleepyError,
} from "#kernel/api";
import type { Host, Workspace } from "#kernel/contracts/kernel";
import type { SavedIn } from "#kernel/contracts/setting-sources";
import { holderOf, withoutQuote } from "./config.ts";
import type { Fields } from "./fields.ts";

/** No other program reads these files, so they can have keys and placeholders that only SleepyCode knows. */
export function ownFile(where: SavedIn, { host, workspace }: { host: Host; workspace: Workspace }): string {
  return join(where === "user" ? host.home : join(workspace.configRoot, ".sleepycode"), "mcp.json");
}

export const holdsOnlyServers = (path: string): boolean => !/^(settings\.json|plugin\.ya?ml)$/.test(basename(path));

async function readFile(path: string): Promise<{ text: string; holder: string[]; servers: unknown }> {
  const text = existsSync(path) ? readText(path) : "{}\n";
  const { value } = await parseJsonc(text).catch(({ line, message }: DocumentError) => {
    const problem = formatProblem({ path, line, message: withoutQuote(message), severity: "error" });
    throw new SleepyError({ code: "config.mcp", problem, next: "Fix the file, then try again." });
  });
  const file = value as Fields;
  const holder = Object.keys(file).some((key) => key !== "$schema") ? holderOf(file) : ["mcpServers"];
  return { text, holder, servers: holder[0] ? file[holder[0]] : file };
}

/** A server's entry as the file has it, even if it is not loaded. */
export async function writtenEntry(path: string, name: string): Promise<Fields | undefined> {
  const { servers } = await readFile(path);
  const entry = isRecord(servers) && Object.hasOwn(servers, name) ? servers[name] : undefined;
  return isRecord(entry) ? entry : undefined;
}

/** Sets or removes one server in a file, keeping its comments. */
export async function saveServer(
  workspace: Workspace,
  path: string,
  name: string,
  entry: object | undefined,
): Promise<void> {
  const { text, holder } = await readFile(path);
  // Adding one entry must not trust others that came with the repository.
  const wasAllowed = !existsSync(path) || workspace.trust.allows(path);
  await saveFile(path, await setJsonValue(text, [...holder, name], entry));
  if (wasAllowed && path.startsWith(workspace.configRoot)) await workspace.trust.consent([path]);
  await workspace.reload();
}
