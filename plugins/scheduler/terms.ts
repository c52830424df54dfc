// The settings and limits of a task's run. One that goes on has the stricter of the task as it was and as it is.
import { holdsPolicy, stricterOf } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { TASK_FILES, type TaskData, type TaskRun } from "#kernel/contracts/tasks";

const DEFAULT_COST = 1;
const DEFAULT_STEPS = 100;
const DEFAULT_MINUTES = 30;

export interface TaskTerms {
  overrides: SettingOverrides;
  maxCost: number;
  maxSteps: number;
  maxMinutes: number;
}

function termsIn(task: TaskData, { settings }: Workspace): TaskTerms {
  const { agent, model, approval, sandbox, trustedCommands = [] } = task;
  const lower = (usual: number, setting: number): number => Math.min(usual, setting || usual);
  const chosen = {
    agent,
    model,
    approvalMode: approval,
    sandbox,
    trustedCommands: [...settings.get("trustedCommands"), ...trustedCommands],
  };
  return {
    overrides: Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined)),
    maxCost: task.maxCost ?? lower(DEFAULT_COST, settings.get("maxCost")),
    maxSteps: task.maxSteps ?? lower(DEFAULT_STEPS, settings.get("maxSteps")),
    maxMinutes: task.maxMinutes ?? DEFAULT_MINUTES,
  };
}

export async function termsOf(run: TaskRun, task: TaskData, workspace: Workspace): Promise<TaskTerms> {
  const then = termsIn(task, workspace);
  const today = run.thread && (await workspace.contributions(TASK_FILES)).find(({ name }) => name === run.name);
  if (!today) return then;
  const { settings } = workspace;
  const now = termsIn(today.data, workspace);
  const overrides = { ...then.overrides };
  for (const key of Object.keys({ ...then.overrides, ...now.overrides })) {
    const [schema, usual] = [settings.schemas[key], settings.get(key)];
    if (holdsPolicy(schema)) overrides[key] = stricterOf(schema, overrides[key] ?? usual, now.overrides[key] ?? usual);
  }
  return {
    overrides,
    maxCost: Math.min(then.maxCost, now.maxCost),
    maxSteps: Math.min(then.maxSteps, now.maxSteps),
    maxMinutes: Math.min(then.maxMinutes, now.maxMinutes),
  };
}
