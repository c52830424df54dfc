import { columns, formatProblem } from "#kernel/api";
import type { CommandResult, Finding } from "#kernel/contracts/commands";
import type { McpStatus } from "#kernel/contracts/mcp";
import type { Servers } from "./servers.ts";

function detailOf({ error, tools, description }: McpStatus): string {
  return error?.replace(/\s+/g, " ") ?? (tools ? `${tools.length} tools from ${description}` : description);
}

export async function listServers(servers: Servers): Promise<CommandResult> {
  const json = await servers.list(true);
  const table = columns(json.items.map((item) => [item.name, item.state, detailOf(item), item.path]));
  const problems = json.problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`);
  return {
    text: [table || 'There are no MCP servers. Add one with "sleepycode mcp add".', ...problems].join("\n"),
    json,
  };
}

export async function checkServers(servers: Servers): Promise<Finding[]> {
  return (await servers.list(true)).items.map((item) => ({
    name: `MCP ${item.name}`,
    status: item.error ? "warning" : "ok",
    detail: detailOf(item),
  }));
}
