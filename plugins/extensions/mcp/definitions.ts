import { join } from "node:path";
import { contentHash, messageOf } from "#kernel/api";
import type { Host, Scope, Workspace } from "#kernel/contracts/kernel";
import { MCP_SERVERS, type McpServer } from "#kernel/contracts/mcp";
import type { JsonSchema, Problem } from "#kernel/contracts/problems";

export interface Definition {
  server: McpServer;
  /** The file that defines it; empty for one that a front end attached. */
  path: string;
}

export function targetOf({ url, command, args = [] }: McpServer): string {
  return url ?? [command, ...args].join(" ");
}

/** Secrets are stored under this, so that another server which takes the name gets none of them. */
export function identityOf({ server, path }: Definition): string {
  return `mcp-${contentHash(path, server.name, targetOf(server)).slice(0, 16)}`;
}

/** The servers of all files, and of the setting where no file has the name. */
export async function definitionsOf(
  scope: Scope,
  host: Host,
  workspace: Workspace,
): Promise<{ definitions: Definition[]; problems: Problem[] }> {
  const definitions = (await scope.contributions(MCP_SERVERS)).map(({ data, path }) => ({ server: data, path }));
  const problems = [...(await scope.problems(MCP_SERVERS))];
  const value = scope.settings.get("mcpServers");
  if (!value) return { definitions, problems };

  const folder =
    scope.settings.origin("mcpServers") === "workspace" ? join(workspace.configRoot, ".sleepycode") : host.home;
  const path = join(folder, "settings.json");
  const complain = (message: string, severity: Problem["severity"] = "error"): number =>
    problems.push({ path, message: `mcpServers: ${message}`, severity });
  try {
    const { readServers } = await import("./config.ts");
    const schema = scope.plugins().find(({ id }) => id === "mcp")?.manifest?.points?.[MCP_SERVERS]
      ?.schema as JsonSchema;
    const reading = await readServers(typeof value === "string" ? value : JSON.stringify(value));
    for (const { message, severity } of reading.problems ?? []) complain(message, severity);
    for (const item of reading.items) {
      const violations = await host.validate(schema, item);
      for (const { message } of violations) complain(`${String(item.name)}: ${message}`);
      if (!violations.length && !definitions.some(({ server }) => server.name === item.name))
        definitions.push({ server: item as unknown as McpServer, path });
    }
  } catch (error) {
    complain(messageOf(error));
  }
  return { definitions, problems };
}
