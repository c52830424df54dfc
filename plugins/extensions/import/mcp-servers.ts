import { isRecord } from "#kernel/api";
import { MCP } from "#kernel/contracts/mcp";
import type { Destination } from "./destination.ts";
import type { Values } from "./plan.ts";

const TYPES = new Set<unknown>([undefined, "stdio", "http", "sse"]);

/** Credentials that are in the source as plain text go to the secret store. */
export async function importServers(to: Destination, source: string, servers: unknown): Promise<void> {
  const { plan, workspace } = to.context;
  const mcp = await workspace.find(MCP);
  for (const [name, server] of Object.entries(plan.map(source, "mcpServers", servers))) {
    const { type, command, args, cwd, env, url, headers, ...rest } = isRecord(server) ? server : {};
    const reason =
      whyNot(type, command, url) ?? ((rest.disabled === true || rest.enabled === false) && "The server is disabled.");
    if (reason || !mcp) {
      plan.leftOut.push({ source, name: `MCP server ${name}`, reason: reason || "The mcp plugin is disabled." });
      continue;
    }
    const texts = (key: string, values: unknown): Values =>
      Object.fromEntries(
        Object.entries(plan.map(source, `${name}.${key}`, values)).map(([each, value]) => [each, String(value)]),
      );
    const whole =
      typeof url === "string"
        ? { type, url, headers: texts("headers", headers) }
        : { command, args: [args ?? []].flat().map(String), cwd, env: texts("env", env) };
    const given = Object.entries(whole).filter(([, value]) => value && Object.keys(value).length);
    const { entry, secrets } = await mcp.withhold(Object.fromEntries(given));
    await to.addServer(source, name, entry, secrets);
    plan.leaveKeys(source, rest, `mcpServers.${name}.`);
  }
}

function whyNot(type: unknown, command: unknown, url: unknown): string | undefined {
  if (!TYPES.has(type)) return `The transport ${JSON.stringify(type)} is not supported.`;
  return typeof (url ?? command) === "string" ? undefined : 'The server has no "command" or "url".';
}
