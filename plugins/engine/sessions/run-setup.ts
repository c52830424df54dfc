import { actionsOf, formatProblem, SleepyError } from "#kernel/api";
import { type Agent, AGENTS } from "#kernel/contracts/agents";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { SettingOverrides, Settings } from "#kernel/contracts/settings";
import type { Disposable } from "#kernel/contracts/tokens";
import { type EarlierRun, keptFrom } from "./saved-policy.ts";

export interface RunSetup {
  scope: Scope & Disposable;
  agent: Agent;
  /** The agents that the run had before, whose limits still apply. */
  earlierAgents: Agent[];
  overrides: SettingOverrides;
  /** The settings that it keeps from the earlier run, because they are stricter than today's. */
  kept: SettingOverrides;
}

/** Opens a run's scope and finds its agent. Writes nothing. */
export async function setUpRun(
  workspace: Workspace,
  chosen: SettingOverrides,
  parent: Run | undefined,
  earlier: EarlierRun | undefined,
): Promise<RunSetup> {
  const agents = await workspace.get(AGENTS);
  const agent = await agents.get(typeof chosen.agent === "string" ? chosen.agent : workspace.settings.get("agent"));
  const others = [...new Set(earlier?.agents)].filter((name) => name !== agent.name);
  const earlierAgents = await Promise.all(others.map((name) => agents.get(name)));
  // The user's choice outranks the model of the agent that they run, but not that of its subagents.
  const isFlagged = !parent && workspace.settings.origin("model") === "flag";
  let overrides: SettingOverrides = {
    ...chosen,
    model: chosen.model ?? (isFlagged ? undefined : (agent.model ?? parent?.overrides.model)),
  };
  let scope = await openChecked(workspace, overrides);
  const kept = earlier ? keptFrom(earlier, scope.settings) : {};
  // A mode that was in force stays a chosen one, which no threshold loosens.
  const isModeReplaced = scope.settings.get("approvalThreshold") && scope.settings.origin("approvalMode") === "default";
  if (earlier?.logged.approvalMode && isModeReplaced) kept.approvalMode ??= scope.settings.get("approvalMode");
  if (!Object.keys(kept).length) return { scope, agent, earlierAgents, overrides, kept };
  overrides = { ...overrides, ...kept };
  await scope.dispose();
  scope = await openChecked(workspace, overrides);
  return { scope, agent, earlierAgents, overrides, kept };
}

async function openChecked(workspace: Workspace, overrides: SettingOverrides): Promise<Scope & Disposable> {
  const scope = await workspace.openRun(overrides);
  const refusal = settingsError(scope.settings);
  if (!refusal) return scope;
  await scope.dispose();
  throw refusal;
}

function settingsError(settings: Settings): SleepyError | undefined {
  const errors = settings.problems.filter(({ severity }) => severity === "error");
  if (!errors.length) return undefined;
  return new SleepyError({
    code: "config.broken-settings",
    problem: errors.map(formatProblem).join("\n"),
    next: "Fix this to continue. SleepyCode will not start a run with invalid or untrusted settings, because they may contain safety rules.",
    actions: actionsOf(...errors),
  });
}
