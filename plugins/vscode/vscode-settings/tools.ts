import { window } from "vscode";
import { matchesWildcard } from "#kernel/api";
import type { Row } from "#kernel/contracts/editor-kit";
import { MCP } from "#kernel/contracts/mcp";
import type { Settings } from "#kernel/contracts/settings";
import { TOOLS } from "#kernel/contracts/tools";
import type { SectionContext, Section } from "./section.ts";

/** Highest priority first, as policy reads them. */
const RULES = [
  { list: "deny", label: "Never", icon: "circle-slash", tone: "error", description: "Refused in every mode" },
  { list: "ask", label: "Always ask", icon: "question", tone: "warning", description: "Asks in every mode" },
  {
    list: "allow",
    label: "Allow",
    icon: "pass",
    tone: "good",
    description: "Runs without asking, unless the call is destructive",
  },
] as const;
type Rule = (typeof RULES)[number];

function ruleFor(tool: string, settings: Settings): Rule | undefined {
  return RULES.find(({ list }) =>
    settings.get("permissions")[list]?.some((pattern) => matchesWildcard(tool, pattern.trim())),
  );
}

async function choose(tool: string, { host, workspace, kit }: SectionContext): Promise<void> {
  const choices = [{ list: undefined, label: "Follow the approval mode" }, ...RULES.toReversed()];
  const picked = await window.showQuickPick(choices, { title: tool, placeHolder: "Choose when this tool may run" });
  if (!picked) return;
  const own = host.settings.get("permissions");
  const lists = RULES.map(
    ({ list }) =>
      [list, [...(own[list] ?? []).filter((name) => name !== tool), ...(list === picked.list ? [tool] : [])]] as const,
  );
  await kit.saveSetting("permissions", Object.fromEntries(lists.filter(([, names]) => names.length)));
  const effective = ruleFor(tool, workspace.settings);
  if (effective && effective.list !== picked.list)
    kit.tell(
      `${tool} is still set to "${effective.label}", because permissions.${effective.list} matches it through a pattern or this folder's settings.`,
    );
}

/** Lists the built-in tools, and those of the MCP servers that are connected, until the user closes the picker. */
export async function pickTool(section: SectionContext): Promise<void> {
  const { workspace } = section;
  const servers = (await (await workspace.find(MCP))?.list())?.items ?? [];
  const tools = [
    ...(await workspace.contributions(TOOLS)).map(({ name, data }) => ({ label: name, detail: data.description })),
    ...servers.flatMap(({ tools: names = [] }) => names.map((label) => ({ label }))),
  ].sort((a, b) => a.label.localeCompare(b.label));
  for (;;) {
    const items = tools.map((tool) => ({ ...tool, description: ruleFor(tool.label, workspace.settings)?.label }));
    const picked = await window.showQuickPick(items, { title: "Configure Tools", placeHolder: "Choose a tool" });
    if (!picked) return;
    await choose(picked.label, section);
  }
}

export function toolRow(section: SectionContext, name: string, tooltip?: string): Row {
  const rule = ruleFor(name, section.workspace.settings);
  return {
    label: name,
    description: rule?.label.toLowerCase(),
    tooltip,
    icon: rule?.icon ?? "circle-small",
    tone: rule?.tone,
    open: () => choose(name, section),
  };
}

export const toolRows: Section = async (section) => {
  const { workspace, kit } = section;
  const tools = (await workspace.contributions(TOOLS)).toSorted((a, b) => a.name.localeCompare(b.name));
  const rowsOf = (group?: string): Row[] =>
    tools.filter(({ data }) => data.group === group).map(({ name, data }) => toolRow(section, name, data.description));
  const groups = [...new Set(tools.flatMap(({ data }) => data.group ?? []))].sort();
  const { length } = Object.values(workspace.settings.get("permissions")).flat();
  return {
    description: length ? kit.count(length, "rule") : undefined,
    children: [...rowsOf(), ...groups.map((group) => ({ label: group, icon: "layers", children: rowsOf(group) }))],
  };
};
