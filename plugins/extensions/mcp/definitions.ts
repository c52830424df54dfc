import { join } from "node:path";
import { contentHash, messageOf } from "#kernel/api";
import type { Contribution, Host, PluginFolders, Scope, Workspace } from "#kernel/contracts/kernel";
import { MCP_SERVERS, type McpServer } from "#kernel/contracts/mcp";
import type { JsonSchema, Problem } from "#kernel/contracts/problems";

export interface Definition {
  server: McpServer;
  /** The file that defines it; empty for one that a front end attached. */
  path: string;
  /** For a bundle, `nameInBundle` is the server's own name, which has no prefix after a clash. */
  plugin?: { id: string; folders: PluginFolders; nameInBundle?: string };
}

export function targetOf({ url, command, args = [] }: McpServer): string {
  return url ?? [command, ...args].join(" ");
}

/** Secrets are stored under this, so that another server which takes the name gets none of them. */
export function identityOf({ server, path, plugin }: Definition): string {
  // An update of a bundle may change a command or a URL's path, but a secret must not follow it to another host.
  const parts = plugin?.nameInBundle
    ? [plugin.id, plugin.nameInBundle, server.url?.replace(/(?<=\/\/[^/?#]*)[/?#].*/s, "") ?? ""]
    : [path, server.name, targetOf(server)];
  return `mcp-${contentHash(...parts).slice(0, 16)}`;
}

function definitionOf(
  { name, data, path, plugin: id, folders }: Contribution<McpServer>,
  bundles: Set<string>,
): Definition {
  const server = { ...data, name };
  if (!id || !folders) return { server, path };
  return { server, path, plugin: { id, folders, ...(bundles.has(id) && { nameInBundle: data.name }) } };
}

export function serverSchema(scope: Scope): JsonSchema {
  return scope.plugins().find(({ id }) => id === "mcp")?.manifest?.points?.[MCP_SERVERS]?.schema as JsonSchema;
}

/** The servers of all files, and of the setting where no file has the name. */
export async function definitionsOf(
  scope: Scope,
  host: Host,
  workspace: Workspace,
): Promise<{ definitions: Definition[]; problems: Problem[] }> {
  const contributed = await scope.contributions(MCP_SERVERS);
  const bundles = new Set(scope.plugins().flatMap(({ id, manifest }) => (manifest?.bundle ? [id] : [])));
  const definitions = contributed.map((each) => definitionOf(each, bundles));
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
    const schema = serverSchema(scope);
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
