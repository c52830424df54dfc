import type { KeyChanges } from "#kernel/contracts/config-files";
import type { Workspace } from "#kernel/contracts/kernel";
import { MCP, type McpDetails, type McpEditor, type McpTool } from "#kernel/contracts/mcp";
import { type PageAct, type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";
import type { SavedIn } from "#kernel/contracts/setting-sources";
import { toolRuleOf, type ToolRuleState } from "./tool-rules.ts";

/** An entry of the `permissions` setting, which may be a pattern. */
export type RuleView = ToolRuleState & { pattern: string };
export type McpToolView = McpTool & ToolRuleState;

export interface ServerView extends Omit<McpDetails, "tools" | "rules"> {
  tools?: McpToolView[];
  ruleCount: number;
  /** The rules that are not for one of `tools`. */
  otherRules: RuleView[];
}

export interface McpView extends Pick<McpEditor, "schema" | "presets"> {
  servers: ServerView[];
  /** The rules for servers that this workspace does not have. */
  otherRules: RuleView[];
  problems: PageProblem[];
  /** The setting `mcpEnabled`. */
  isOn: boolean;
}

const editorOf = async (workspace: Workspace): Promise<McpEditor> => (await workspace.get(MCP)).editor();

/** Undefined while the plugin that provides MCP is off. */
async function mcpServers(_: undefined, { workspace, client }: PageRead): Promise<McpView | undefined> {
  const editor = await (await workspace.find(MCP))?.editor();
  if (!editor) return undefined;
  const { settings } = workspace;
  const { items, otherRules, problems } = await editor.list();
  const ruleView = (pattern: string): RuleView => ({ pattern, ...toolRuleOf(pattern, settings) });
  const servers = items.map(({ tools, rules, ...server }) => ({
    ...server,
    tools: tools?.map((tool) => ({ ...tool, ...toolRuleOf(tool.fullName, settings) })),
    ruleCount: rules.length,
    otherRules: rules.filter((rule) => !tools?.some(({ fullName }) => fullName === rule)).map(ruleView),
  }));
  return {
    servers,
    otherRules: otherRules.map(ruleView),
    problems: pageProblems(problems, client),
    isOn: settings.get("mcpEnabled"),
    schema: editor.schema,
    presets: editor.presets,
  };
}

async function addServer(server: { name: string; where: SavedIn; values: KeyChanges }, call: PageAct): Promise<void> {
  await (await editorOf(call.workspace)).add(server.name, server.values, server.where);
}

async function changeServer({ name, changes }: { name: string; changes: KeyChanges }, call: PageAct): Promise<void> {
  const server = (await (await call.workspace.get(MCP)).list()).items.find((each) => each.name === name);
  if (server) call.requireSaved(server.path);
  await (await editorOf(call.workspace)).change(name, changes);
}

async function switchServerTool(input: { server: string; tool: string; on: boolean }, call: PageAct): Promise<void> {
  await (await editorOf(call.workspace)).switchTool(input.server, input.tool, input.on);
}

async function connectServer(name: string, { workspace }: PageAct): Promise<void> {
  await (await workspace.get(MCP)).connect(name);
}

async function signInToServer(name: string, { perform }: PageAct): Promise<void> {
  await perform(["mcp login", "--", name]);
}

async function removeServer(name: string, { workspace, dialogs, perform }: PageAct): Promise<boolean> {
  const { items } = await (await workspace.get(MCP)).list();
  const path = items.find((item) => item.name === name)?.path;
  const detail = `This removes it from ${path}, and deletes its stored secrets.`;
  if (path && !(await dialogs.confirm(`Remove the server "${name}"?`, detail))) return false;
  await perform(["mcp remove", "--", name]);
  return true;
}

export const mcpReads = { mcpServers };
export const mcpActs = { addServer, changeServer, switchServerTool, connectServer, signInToServer, removeServer };
