import { basename } from "node:path";
import {
  actionsOf,
  didYouMean,
  fold,
  formatProblem,
  inject,
  injectable,
  matchesWildcard,
  messageOf,
  qualifiedName,
  recordOf,
  SleepyError,
  withPluginFolders,
  writtenPrompt,
} from "#kernel/api";
import {
  type Agent,
  AGENT_FILES,
  type AgentFile,
  type AgentListing,
  type AgentRights,
  type Agents,
  type AgentTemplate,
} from "#kernel/contracts/agents";
import { type Contribution, SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { APPROVAL_MODE_NAMES } from "#kernel/contracts/tools";

type File = Contribution<AgentFile>;

const stemOf = (path: string): string => fold(basename(path).replace(/\..*/, ""));
const otherNamesOf = (file: File): string[] => [
  ...(file.data.aliases ?? []).map(fold),
  file.plugin ? fold(qualifiedName(file)) : stemOf(file.path),
];
const lower = (a?: number, b?: number): number | undefined => (a && b ? Math.min(a, b) : (a ?? b));

/** The patterns of each list that the other covers. */
function common(own?: string[], base?: string[]): string[] | undefined {
  if (!own || !base) return own ?? base;
  const within = (list: string[], other: string[]): string[] =>
    list.filter((name) => other.some((pattern) => matchesWildcard(name, pattern)));
  return [...new Set([...within(own, base), ...within(base, own)])];
}

function extend(own: Agent, base: Agent): Agent {
  return {
    description: base.description,
    model: base.model,
    worktree: base.worktree,
    handoff: base.handoff,
    ...own,
    base,
    prompt: [base.prompt.trim(), own.prompt.trim()].filter(Boolean).join("\n\n"),
    tools: common(own.tools, base.tools),
    skills: common(own.skills, base.skills),
    subagents: common(own.subagents, base.subagents),
    disallowedTools: [...(own.disallowedTools ?? []), ...(base.disallowedTools ?? [])],
    approval: APPROVAL_MODE_NAMES.find((mode) => mode === own.approval || mode === base.approval),
    maxSteps: lower(own.maxSteps, base.maxSteps),
    maxCost: lower(own.maxCost, base.maxCost),
  };
}

const withLastBase = (agent: Agent, last: Agent | undefined): Agent => ({
  ...agent,
  base: agent.base ? withLastBase(agent.base, last) : last,
});

@injectable()
export class AgentCatalog implements Agents {
  constructor(@inject(SCOPE) private readonly scope: Scope) {}

  async get(name: string): Promise<Agent> {
    return this.resolve(await this.find(name), []);
  }

  async list(): Promise<{ items: AgentListing[]; problems: Problem[] }> {
    const problems = [...(await this.scope.problems(AGENT_FILES))];
    const items: AgentListing[] = [];
    for (const file of await this.files()) {
      const { source, path } = file;
      try {
        items.push({ ...(await this.resolve(file, [])), source, path });
      } catch (error) {
        problems.push({ path, message: messageOf(error), severity: "error", actions: recordOf(error).actions });
      }
    }
    return { items, problems };
  }

  async rightsOf(agent: string | AgentFile): Promise<AgentRights> {
    const draft = (data: AgentFile): Promise<Agent> =>
      this.asWritten({ name: data.name ?? "new", data, path: "the agent's file" } as File, []);
    const resolved = await (typeof agent === "string" ? this.get(agent) : draft(agent));
    return (await import("./rights.ts")).rightsOf(resolved, this.scope);
  }

  async templates(): Promise<AgentTemplate[]> {
    return (await import("./templates.ts")).TEMPLATES;
  }

  private async files(): Promise<File[]> {
    const custom = this.scope.settings.get("customAgents");
    return (await this.scope.contributions(AGENT_FILES)).filter(({ source }) => custom || source === "built-in");
  }

  private async find(name: string): Promise<File> {
    const [files, wanted] = [await this.files(), fold(name)];
    const file =
      files.find((each) => each.name === name) ??
      files.find((each) => fold(each.name) === wanted) ??
      files.find((each) => otherNamesOf(each).includes(wanted));
    // A broken file must not fall back to another agent with the same name, which would lack its restrictions.
    const broken = (await this.scope.problems(AGENT_FILES)).filter(
      ({ path, severity }) => severity === "error" && stemOf(path) === wanted && path !== file?.path,
    );
    if (broken.length)
      throw new SleepyError({
        code: "config.broken-agent",
        problem: broken.map(formatProblem).join("\n"),
        actions: actionsOf(...broken),
      });
    if (file) return file;
    const prefixed = files.filter(({ data }) => fold(data.name ?? "") === wanted).map((each) => each.name);
    if (prefixed.length)
      throw new SleepyError({
        code: "config.unknown-agent",
        problem: `Several plugins have an agent "${name}".`,
        next: `Use one of these names: ${prefixed.join(", ")}.`,
      });
    const names = files.map((each) => each.name);
    throw new SleepyError({
      code: "config.unknown-agent",
      problem: `There is no agent "${name}".${didYouMean(name, names)}`,
      ...(names.length > 20
        ? { actions: [{ label: "List the agents", command: ["agents", "list"] }] }
        : { next: `The agents are: ${names.join(", ")}.` }),
    });
  }

  /** The limits that the user trusted under one of the agent's names still apply, until they trust the change. */
  private async resolve(file: File, below: string[]): Promise<Agent> {
    const names = [fold(file.name), ...otherNamesOf(file)];
    let agent = await this.asWritten(file, below);
    for (const { name, data } of await this.scope.lapsed(AGENT_FILES)) {
      if (!names.includes(fold(name))) continue;
      const own: Agent = { ...data, name, prompt: "" };
      const base = data.extends ? await this.resolve(await this.find(data.extends), [...below, file.name]) : undefined;
      const trusted = base ? { ...extend(own, base), prompt: "", model: undefined, handoff: undefined } : own;
      agent = {
        ...extend(agent, trusted),
        base: withLastBase(trusted, agent.base),
        worktree: trusted.worktree ?? agent.worktree,
      };
    }
    return agent;
  }

  private async asWritten(file: File, below: string[]): Promise<Agent> {
    const { name, data, path, folders } = file;
    const own: Agent = { ...data, name, prompt: withPluginFolders(writtenPrompt(file) ?? "", folders) };
    const refuse = (problem: string, next: string): never => {
      throw new SleepyError({ code: "config.broken-agent", problem, next });
    };
    if (below.includes(name))
      refuse(
        `These agents extend each other in a cycle: ${[...below, name].join(" → ")}.`,
        `Change "extends" in ${path}.`,
      );
    if (data.extends) return extend(own, await this.resolve(await this.find(data.extends), [...below, name]));
    return own.prompt.trim()
      ? own
      : refuse(`The agent "${name}" has no prompt.`, `Add "prompt" or "extends" to ${path}.`);
  }
}
