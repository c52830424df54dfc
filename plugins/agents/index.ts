import { parse } from "node:path";
import { didYouMean, fold, formatProblem, type PluginContext, SleepyError } from "#kernel/api";
import { type Agent, AGENT_FILES, AGENTS } from "#kernel/contracts/agents";
import type { Scope } from "#kernel/contracts/kernel";

async function findAgent(name: string, scope: Scope): Promise<Agent> {
  // A broken file must not fall back to a namesake that lacks its restrictions.
  const broken = (await scope.problems(AGENT_FILES)).filter(
    ({ path, severity }) => severity === "error" && fold(parse(path).name) === fold(name),
  );
  if (broken.length)
    throw new SleepyError({ code: "config.broken-agent", problem: broken.map(formatProblem).join("\n") });
  const agents = await scope.contributions(AGENT_FILES);
  const agent = agents.find((each) => each.name === name) ?? agents.find((each) => fold(each.name) === fold(name));
  if (agent) return agent.data;
  const names = agents.map((each) => each.name);
  throw new SleepyError({
    code: "config.unknown-agent",
    problem: `There is no agent "${name}".${didYouMean(name, names)}`,
    next: `The agents are: ${names.join(", ")}.`,
  });
}

export function activate(context: PluginContext): void {
  context.provide(AGENTS, { get: (name) => findAgent(name, context.scope) });
}
