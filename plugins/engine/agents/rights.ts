// Puts an agent's limits into words. limits.ts and the tool list enforce them.
import { matchesAny } from "#kernel/api";
import type { Agent, AgentRights, AgentTool, ToolKind } from "#kernel/contracts/agents";
import { APPROVAL_MODES } from "#kernel/contracts/approval-modes";
import type { Scope } from "#kernel/contracts/kernel";
import { EDITING, RUNNING } from "#kernel/contracts/tool-names";
import { APPROVAL_MODE_NAMES, type ToolData, TOOLS } from "#kernel/contracts/tools";
import { withBases } from "./lineage.ts";

type Right = AgentRights["rights"][number];

const MCP_TOOLS = "mcp__*";
const SUBAGENTS = "spawn_subagents";
/** They act only on the conversation. A subagent has its parent's limits. */
const HARMLESS = ["update_plan", "ask_user", SUBAGENTS];
const NAMED_TOOLS = 4;

function kindOf({ name, group, readOnly }: ToolData): ToolKind {
  if (group === "web" || group === "browser" || (group === "marketplace" && readOnly)) return "web";
  if (matchesAny([name], [...RUNNING, "verify"])) return "run";
  if (EDITING.includes(name)) return "edit";
  return readOnly ? "read" : "other";
}

function isGiven(name: string, { tools, disallowedTools = [] }: Agent): boolean {
  const isListed =
    !tools || matchesAny([name], tools) || (name === MCP_TOOLS && tools.some((each) => /^(?:mcp__|\*)/i.test(each)));
  return isListed && !matchesAny([name], disallowedTools);
}

function whyBlocked(name: string, { base }: Agent, { settings }: Scope): string | undefined {
  if (matchesAny([name], [...settings.get("disabledTools"), ...(settings.get("permissions").deny ?? [])]))
    return "Your settings turn it off.";
  return base && !isGiven(name, base) ? `The ${base.name} agent, which this one extends, may not use it.` : undefined;
}

const listed = (names: string[]): string =>
  names.length > NAMED_TOOLS
    ? `${names.slice(0, NAMED_TOOLS).join(", ")} and ${names.length - NAMED_TOOLS} more`
    : names.join(", ");

const either = (can: unknown, text: string): Right => ({
  state: can ? "yes" : "no",
  text: `${can ? "Can" : "Cannot"} ${text}.`,
});

function editing(canEdit: boolean, paths: string[][]): Right {
  if (!canEdit || !paths.length) return either(canEdit, canEdit ? "edit any file in the project" : "edit files");
  return {
    state: "limited",
    text: `Can edit only files that match ${paths.map((list) => list.join(", ")).join(", and also ")}.`,
  };
}

function limits(agent: Agent, { settings }: Scope, canChange: boolean): Right[] {
  const mode = APPROVAL_MODE_NAMES.find((each) => each === agent.approval || each === settings.get("approvalMode"));
  const { label, description } = APPROVAL_MODES[mode ?? "ask"] ?? {};
  const rules = withBases(agent).flatMap((each) => each.rules ?? []);
  const texts = [
    canChange &&
      `Approval mode: ${label}, ${mode === agent.approval ? "or a stricter one" : "as in your settings"}. ${description?.replace("Recommended. ", "")}, except where your permission rules say otherwise.`,
    ...rules.map(({ action, tools, match }) => `Rule: ${action} ${tools.join(", ")}${match ? ` for ${match}` : ""}.`),
    agent.maxSteps && `Stops after ${agent.maxSteps} steps.`,
    agent.maxCost && `Stops after it has spent $${agent.maxCost}.`,
  ];
  return texts.flatMap((text) => (text ? { state: "limited", text } : []));
}

export async function rightsOf(agent: Agent, scope: Scope): Promise<AgentRights> {
  // A tool that replaces another has that one's limits, and every agent can load tools.
  const all = await scope.contributions(TOOLS);
  const declared = all.filter(({ name, data }) => !data.replaces && name !== "load_tools");
  const tools = [
    ...declared.map(({ name, data }) => ({ name, description: data.description, kind: kindOf(data) })),
    { name: MCP_TOOLS, description: "The tools of your MCP servers.", kind: "other" as const },
  ].map((tool): AgentTool => ({ ...tool, blocked: whyBlocked(tool.name, agent, scope) }));
  // A list may name only the tool that replaces another.
  const namesFor = (name: string): string[] => [
    name,
    ...all.flatMap((each) => (each.data.replaces === name ? each.name : [])),
  ];
  const given = tools.filter(
    ({ name, blocked }) =>
      !blocked &&
      namesFor(name).some((each) => isGiven(each, agent)) &&
      !matchesAny([name], agent.disallowedTools ?? []),
  );
  const namesOf = (wanted: ToolKind): string[] => given.filter(({ kind }) => kind === wanted).map(({ name }) => name);
  const paths = withBases(agent).flatMap(({ editPaths }) => (editPaths ? [editPaths] : []));
  const canEdit = namesOf("edit").length > 0 && paths.every((list) => list.length);
  const canRun = namesOf("run").length > 0;
  const actsOnWeb = namesOf("web").some((name) => name.startsWith("browser_"));
  const others = namesOf("other").filter((name) => !HARMLESS.includes(name));
  const isReadOnly = !(canEdit || canRun || actsOnWeb || others.length);
  const rights = [
    either(namesOf("read").length, "read files"),
    editing(canEdit, paths),
    either(
      canRun,
      canRun && (!canEdit || paths.length)
        ? `run commands (${listed(namesOf("run"))}), and a command can change any file`
        : "run commands",
    ),
    either(namesOf("web").length, actsOnWeb ? "use the web, and act in a browser" : "use the web"),
    others.length > 0 && either(true, `change other things, with ${listed(others)}`),
    namesOf("other").includes(SUBAGENTS) &&
      agent.subagents?.length !== 0 &&
      either(true, "start subagents, which get the same limits"),
    ...limits(agent, scope, !isReadOnly),
  ];
  return { isReadOnly, rights: rights.filter((right) => right !== false), tools };
}
