import { formatProblem, SleepyError } from "#kernel/api";
import { type Agent, AGENTS } from "#kernel/contracts/agents";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { SettingOverrides, Settings } from "#kernel/contracts/settings";
import type { Disposable } from "#kernel/contracts/tokens";

export interface RunSetup {
  scope: Scope & Disposable;
  agent: Agent;
  overrides: SettingOverrides;
}

/** Opens a run's scope and finds its agent. Writes nothing. */
export async function setUpRun(workspace: Workspace, overrides: SettingOverrides, parent?: Run): Promise<RunSetup> {
  const name = typeof overrides.agent === "string" ? overrides.agent : workspace.settings.get("agent");
  const agent = await (await workspace.get(AGENTS)).get(name);
  // The user's choice outranks the model of the agent that they run, but not that of its subagents.
  const isFlagged = !parent && workspace.settings.origin("model") === "flag";
  const withModel = {
    ...overrides,
    model: overrides.model ?? (isFlagged ? undefined : (agent.model ?? parent?.overrides.model)),
  };
  const scope = await workspace.openRun(withModel);
  const refusal = whyRefused(scope.settings);
  if (!refusal) return { scope, agent, overrides: withModel };
  await scope.dispose();
  throw refusal;
}

function whyRefused(settings: Settings): SleepyError | undefined {
  const errors = settings.problems.filter(({ severity }) => severity === "error");
  if (!errors.length) return undefined;
  return new SleepyError({
    code: "config.broken-settings",
    problem: errors.map(formatProblem).join("\n"),
    next: "Nothing runs until that is mended, since a setting that cannot be read may be a rule.",
  });
}
