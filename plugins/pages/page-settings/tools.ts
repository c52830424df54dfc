import { MCP } from "#kernel/contracts/mcp";
import type { PageAct, PageRead } from "#kernel/contracts/pages";
import { TOOLS } from "#kernel/contracts/tools";
import { setToolRule, type ToolRule, toolRuleOf, type ToolRuleState } from "./tool-rules.ts";

export interface ToolView extends ToolRuleState {
  name: string;
  description: string;
  icon?: string;
}

/** With the tools that the MCP servers had when they were last connected. */
export async function tools(_: undefined, { workspace }: PageRead): Promise<ToolView[]> {
  const servers = (await (await (await workspace.find(MCP))?.editor())?.list())?.items ?? [];
  const all = [
    ...(await workspace.contributions(TOOLS)).map(({ name, data: { description, icon } }) => ({
      name,
      description,
      icon,
    })),
    ...servers.flatMap((server) =>
      (server.tools ?? []).map(({ fullName, description }) => ({
        name: fullName,
        description: description || `A tool of the MCP server ${server.name}.`,
        icon: "server",
      })),
    ),
  ];
  return all
    .sort((a, b) => a.name.localeCompare(b.name))
    .map((tool) => ({ ...tool, ...toolRuleOf(tool.name, workspace.settings) }));
}

export function saveToolRule({ tool, rule }: { tool: string; rule?: ToolRule }, call: PageAct): Promise<void> {
  return setToolRule(call, tool, rule);
}
