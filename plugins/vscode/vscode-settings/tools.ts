import { window } from "vscode";
import { matchesWildcard } from "#kernel/api";
import type { Row } from "#kernel/contracts/editor-kit";
import { MCP } from "#kernel/contracts/mcp";
import type { Settings } from "#kernel/contracts/settings";
import { TOOLS } from "#kernel/contracts/tools";
import type { Place, Section } from "./section.ts";

/** Strongest first, as policy reads them. */
const RULES = [
  { list: "deny", label: "Never", icon: "circle-slash", tone: "error", description: "Refused in every mode" },
  { list: "ask", label: "Always ask", icon: "question", tone: "warning", description: "In every mode" },
  {
    list: "allow",
    label: "Allow",
    icon: "pass",
    tone: "good",
    description: "Runs unasked, unless the call is destructive",
  },
] as const;
type Rule = (typeof RULES)[number];

function ruleFor(tool: string, settings: Settings): Rule | undefined {
  return RULES.find(({ list }) =>
    settings.get("permissions")[list]?.some((pattern) => matchesWildcard(tool, pattern.trim())),
  );
}

async function choose(tool: string, { host, workspace, kit }: Place): Promise<void> {
  const choices = [{ list: undefined, label: "As the approval mode says" }, ...RULES.toReversed()];
  const picked = await window.showQuickPick(choices, { title: tool, placeHolder: "When may it run?" });
  if (!picked) return;
  const own = host.settings.get("permissions");
  const lists = RULES.map(
    ({ list }) =>
      [list, [...(own[list] ?? []).filter((name) => name !== tool), ...(list === picked.list ? [tool] : [])]] as const,
  );
  await kit.saveSetting("permissions", Object.fromEntries(lists.filter(([, names]) => names.length)));
  const inForce = ruleFor(tool, workspace.settings);
  if (inForce && inForce.list !== picked.list)
    kit.tell(
      `${tool} is still "${inForce.label}": a pattern or this folder's settings list it in permissions.${inForce.list}.`,
    );
}

/** Lists the built-in tools, and those of the MCP servers that are connected, until the user has had enough. */
export async function pickTool(place: Place): Promise<void> {
  const { workspace } = place;
  const servers = (await (await workspace.find(MCP))?.list())?.items ?? [];
  const tools = [
    ...(await workspace.contributions(TOOLS)).map(({ name, data }) => ({ label: name, detail: data.description })),
    ...servers.flatMap(({ tools: names = [] }) => names.map((label) => ({ label }))),
  ].sort((a, b) => a.label.localeCompare(b.label));
  for (;;) {
    const items = tools.map((tool) => ({ ...tool, description: ruleFor(tool.label, workspace.settings)?.label }));
    const picked = await window.showQuickPick(items, { title: "Configure Tools", placeHolder: "Choose a tool" });
    if (!picked) return;
    await choose(picked.label, place);
  }
}

export function toolRow(place: Place, name: string, tooltip?: string): Row {
  const rule = ruleFor(name, place.workspace.settings);
  return {
    label: name,
    description: rule?.label.toLowerCase(),
    tooltip,
    icon: rule?.icon ?? "circle-small",
    tone: rule?.tone,
    open: () => choose(name, place),
  };
}

export const toolRows: Section = async (place) => {
  const { workspace, kit } = place;
  const tools = (await workspace.contributions(TOOLS)).toSorted((a, b) => a.name.localeCompare(b.name));
  const rowsOf = (group?: string): Row[] =>
    tools.filter(({ data }) => data.group === group).map(({ name, data }) => toolRow(place, name, data.description));
  const groups = [...new Set(tools.flatMap(({ data }) => data.group ?? []))].sort();
  const { length } = Object.values(workspace.settings.get("permissions")).flat();
  return {
    description: length ? kit.count(length, "rule") : undefined,
    children: [...rowsOf(), ...groups.map((group) => ({ label: group, icon: "layers", children: rowsOf(group) }))],
  };
};
