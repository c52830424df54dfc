import { existsSync } from "node:fs";
import type { JSONPath } from "jsonc-parser";
import { DocumentError, formatProblem, parseJsonc, readText, saveFile, setJsonValue, SleepyError } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { holderOf } from "./config.ts";

/** Sets or removes one server in a file, keeping its comments. */
export async function saveServer(
  workspace: Workspace,
  path: string,
  name: string,
  entry: object | undefined,
): Promise<void> {
  const isNew = !existsSync(path);
  const text = isNew ? "{}\n" : readText(path);
  const { value } = await parseJsonc(text).catch((error: DocumentError) => {
    const problem = formatProblem({ path, line: error.line, message: error.message, severity: "error" });
    throw new SleepyError({ code: "config.mcp", problem, next: "Fix the file, then try again." });
  });
  const file = value as Record<string, unknown>;
  const keys: JSONPath = [
    ...(Object.keys(file).some((key) => key !== "$schema") ? holderOf(file) : ["mcpServers"]),
    name,
  ];
  // Adding one entry must not trust others that came with the repository.
  const wasAllowed = isNew || workspace.trust.allows(path);
  await saveFile(path, await setJsonValue(text, keys, entry));
  if (wasAllowed && path.startsWith(workspace.configRoot)) await workspace.trust.consent([path]);
  await workspace.reload();
}
