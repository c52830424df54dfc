import { actionsOf, formatProblem, fromParts } from "#kernel/api";
import type { CommandResult, Finding } from "#kernel/contracts/commands";
import type { McpStatus } from "#kernel/contracts/mcp";
import type { Action } from "#kernel/contracts/problems";
import { loginAction } from "./needs-login.ts";
import type { Servers } from "./servers.ts";

const loginActions = ({ name, state }: McpStatus): Action[] => (state === "needs-login" ? [loginAction(name)] : []);

function detailOf({ error, tools, description }: McpStatus): string {
  return error?.replace(/\s+/g, " ") ?? (tools ? `${tools.length} tools from ${description}` : description);
}

export async function listServers(servers: Servers): Promise<CommandResult> {
  const json = await servers.list(true);
  const rows = json.items.map((item) => [item.name, item.state, detailOf(item), item.path]);
  const problems = json.problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`);
  return {
    ...fromParts(rows.length ? { rows } : "There are no MCP servers.", ...problems),
    json,
    actions: [
      ...(rows.length ? json.items.flatMap(loginActions) : [{ label: "Add a server", command: ["mcp", "add"] }]),
      ...actionsOf(...json.problems),
    ],
  };
}

export async function checkServers(servers: Servers): Promise<Finding[]> {
  return (await servers.list(true)).items.map((item) => ({
    name: `MCP ${item.name}`,
    status: item.error ? "warning" : "ok",
    detail: detailOf(item),
    ...(item.state === "needs-login" && { actions: loginActions(item) }),
  }));
}
