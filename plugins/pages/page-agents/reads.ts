import { parse } from "node:path";
import { SleepyError, withPluginFolders, writtenPrompt } from "#kernel/api";
import { AGENT_FILES, type AgentFile, type AgentRights, AGENTS, type AgentTemplate } from "#kernel/contracts/agents";
import { CONFIG_FILES } from "#kernel/contracts/config-files";
import type { Source, Workspace } from "#kernel/contracts/kernel";
import { MODELS } from "#kernel/contracts/models";
import { type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";
import type { JsonSchema, Problem } from "#kernel/contracts/problems";
import { RESTRICTIONS } from "#kernel/contracts/restrictions";

export interface ListedAgent {
  name: string;
  path: string;
  description?: string;
  source?: Source;
  model?: string;
  mode?: AgentFile["mode"];
  isEditable: boolean;
  /** Its file is there, but has a mistake or waits for trust. */
  isOff?: boolean;
}

export interface Catalog {
  items: ListedAgent[];
  problems: PageProblem[];
  /** The setting `customAgents`. */
  loadsCustom: boolean;
  schema: JsonSchema;
  templates: AgentTemplate[];
}

async function problemsOf(workspace: Workspace, own: Problem[]): Promise<Problem[]> {
  return [...own, ...((await (await workspace.find(RESTRICTIONS))?.problems(workspace, ["agents"])) ?? [])];
}

export async function catalog(_: undefined, { workspace, client }: PageRead): Promise<Catalog> {
  const [agents, files] = [await workspace.get(AGENTS), await workspace.get(CONFIG_FILES)];
  const { items, problems } = await agents.list();
  const loaded = items.map(({ name, path, description, source, model, mode }) => ({
    name,
    path,
    description,
    source,
    model,
    mode,
    isEditable: files.isEditable(AGENT_FILES, path),
  }));
  const loadedPaths = new Set(items.map(({ path }) => path));
  const unloaded = [...new Set([...problems, ...(await workspace.replaced(AGENT_FILES))].map(({ path }) => path))]
    .filter((path) => !loadedPaths.has(path) && files.isEditable(AGENT_FILES, path))
    .map((path) => ({ name: parse(path).name, path, isEditable: true, isOff: true }));
  return {
    items: [...unloaded, ...loaded],
    problems: pageProblems(await problemsOf(workspace, problems), client),
    loadsCustom: workspace.settings.get("customAgents"),
    schema: files.schemaOf(AGENT_FILES),
    templates: (await agents.templates?.()) ?? [],
  };
}

/** Absent while the file cannot be parsed. */
export async function file(path: string, { workspace }: PageRead): Promise<Record<string, unknown> | undefined> {
  const files = await workspace.get(CONFIG_FILES);
  return files.isEditable(AGENT_FILES, path) ? (await files.read(AGENT_FILES, path)).values : undefined;
}

/** What a copy of any agent starts with, whatever its file's format. */
export async function definition(name: string, { workspace }: PageRead): Promise<AgentFile> {
  const agent = (await workspace.contributions(AGENT_FILES)).find((each) => each.name === name);
  if (!agent) throw new SleepyError({ code: "config.unknown-agent", problem: `There is no agent "${name}".` });
  const { name: _name, aliases: _aliases, promptFile: _file, writtenTools: _tools, ...kept } = agent.data;
  return { ...kept, prompt: withPluginFolders(writtenPrompt(agent) ?? "", agent.folders) || undefined };
}

export async function rights(agent: string | AgentFile, { workspace }: PageRead): Promise<AgentRights | undefined> {
  return (await workspace.get(AGENTS)).rightsOf?.(agent);
}

export async function models(_: undefined, { workspace, signal }: PageRead): Promise<string[]> {
  return (await (await workspace.get(MODELS)).list(signal, () => undefined)).map(
    ({ provider, id }) => `${provider}/${id}`,
  );
}
