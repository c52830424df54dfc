// The settings and limits of a task's run. A continued run gets the stricter of the task's old and current values.
import { holdsPolicy, SleepyError, stricterOf, TRUST_ACTION } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import type { SettingOverrides } from "#kernel/contracts/settings";
import { TASK_FILES, type TaskData, type TaskRun } from "#kernel/contracts/tasks";

const DEFAULT_COST = 1;
const DEFAULT_STEPS = 100;
const DEFAULT_MINUTES = 30;

export interface TaskLimits {
  overrides: SettingOverrides;
  maxCost: number;
  maxSteps: number;
  maxMinutes: number;
  check?: string;
}

export function limitsIn(task: Partial<TaskData>, { settings }: Workspace): TaskLimits {
  const { agent, model, approval, sandbox, trustedCommands = [] } = task;
  const lower = (usual: number, setting: number): number => Math.min(usual, setting || usual);
  // A flag that is stricter than the task's file wins.
  const withFlag = <Value>(key: string, own: Value): Value =>
    own !== undefined && settings.origin(key) === "flag"
      ? (stricterOf(settings.schemas[key], own, settings.get(key)) as Value)
      : own;
  const chosen = {
    agent,
    model,
    approvalMode: withFlag("approvalMode", approval),
    sandbox: withFlag("sandbox", sandbox),
    trustedCommands: [...settings.get("trustedCommands"), ...trustedCommands],
  };
  return {
    overrides: Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined)),
    maxCost: withFlag("maxCost", task.maxCost) ?? lower(DEFAULT_COST, settings.get("maxCost")),
    maxSteps: withFlag("maxSteps", task.maxSteps) ?? lower(DEFAULT_STEPS, settings.get("maxSteps")),
    maxMinutes: task.maxMinutes ?? DEFAULT_MINUTES,
    check: task.check,
  };
}

/** The task as its file is now. One that waits for trust may tighten a run, but cannot give it a command or an agent. */
async function taskToday({ name }: TaskRun, then: TaskData, workspace: Workspace): Promise<TaskData | undefined> {
  const trusted = (await workspace.contributions(TASK_FILES)).find((each) => each.name === name);
  if (trusted) return trusted.data;
  const untrusted = (await workspace.trust.review())
    .flatMap(({ adds }) => adds)
    .find(({ point, data }) => point === TASK_FILES && data.name === name)?.data as TaskData | undefined;
  const key = (["check", "agent"] as const).find((each) => untrusted?.[each] && untrusted[each] !== then[each]);
  if (!key) return untrusted;
  throw new SleepyError({
    code: "tasks.untrusted",
    problem: `The task "${name}" has a new "${key}" since you trusted it, so its run cannot continue.`,
    next: "Review the change and trust it, then try again.",
    actions: [TRUST_ACTION],
  });
}

export async function limitsOf(run: TaskRun, task: TaskData, workspace: Workspace): Promise<TaskLimits> {
  const then = limitsIn(task, workspace);
  const today = run.thread && (await taskToday(run, task, workspace));
  if (!today) return then;
  const { settings } = workspace;
  const now = limitsIn(today, workspace);
  // The limits of the run's first agent still apply, because they are in its log.
  const overrides: SettingOverrides = { ...then.overrides, ...(today.agent && { agent: today.agent }) };
  for (const key of Object.keys({ ...then.overrides, ...now.overrides })) {
    const [schema, usual] = [settings.schemas[key], settings.get(key)];
    if (holdsPolicy(schema)) overrides[key] = stricterOf(schema, overrides[key] ?? usual, now.overrides[key] ?? usual);
  }
  return {
    overrides,
    maxCost: Math.min(then.maxCost, now.maxCost),
    maxSteps: Math.min(then.maxSteps, now.maxSteps),
    maxMinutes: Math.min(then.maxMinutes, now.maxMinutes),
    check: now.check ?? then.check,
  };
}
