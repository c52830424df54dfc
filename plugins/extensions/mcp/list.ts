import { actionsOf, formatProblem, fromParts } from "#kernel/api";
import type { CommandResult, Finding } from "#kernel/contracts/commands";
import type { McpStatus } from "#kernel/contracts/mcp";
import type { Action } from "#kernel/contracts/problems";
import { loginAction } from "./needs-login.ts";
import type { Servers } from "./servers.ts";

const loginActions = ({ name, state }: McpStatus): Action[] => (state === "needs-login" ? [loginAction(name)] : []);

/** With more failures than this, each gets only a short line. */
const MAX_WHOLE_ERRORS = 5;
const SHORT_ERROR_CHARS = 120;

function detailOf({ error, tools, description }: McpStatus, all: McpStatus[]): string {
  if (!error) return tools ? `${tools.length} tools from ${description}` : description;
  const line = error.replace(/\s+/g, " ");
  const isCut = line.length > SHORT_ERROR_CHARS && all.filter((each) => each.error).length > MAX_WHOLE_ERRORS;
  return isCut ? `${line.slice(0, SHORT_ERROR_CHARS)}…` : line;
}

export async function listServers(servers: Servers, name: string | undefined): Promise<CommandResult> {
  const json = name === undefined ? await servers.list(true) : { items: [await servers.connect(name)], problems: [] };
  const rows = json.items.map((item) => [item.name, item.state, detailOf(item, json.items), item.path]);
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
  return (await servers.list(true)).items.map((item, _index, all) => ({
    name: `MCP ${item.name}`,
    status: item.error ? "warning" : "ok",
    detail: detailOf(item, all),
    ...(item.state === "needs-login" && { actions: loginActions(item) }),
  }));
}
