import type { McpServer as ClientServer } from "@agentclientprotocol/sdk";
import type { McpServer } from "#kernel/contracts/mcp";

const byName = (pairs: { name: string; value: string }[]): Record<string, string> =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

export function serverOf(server: ClientServer): McpServer {
  const { name } = server;
  return "url" in server
    ? { name, type: server.type, url: server.url, headers: byName(server.headers) }
    : { name, command: server.command, args: server.args, env: byName(server.env) };
}
