import { CONFIG_FILES, type ConfigFiles, type KeyChanges, type ValueCheck } from "#kernel/contracts/config-files";
import type { ShownAction } from "#kernel/contracts/editor";
import type { Workspace } from "#kernel/contracts/kernel";
import type { PageAct } from "#kernel/contracts/pages";
import { TASK_FILES, TASKS, type TaskTest, type TestStep } from "#kernel/contracts/tasks";
import { confirmed, withProgress } from "./calls.ts";

const mistakesIn =
  (workspace: Workspace): ValueCheck =>
  async (values) =>
    (await (await workspace.get(TASKS)).preview(values)).mistakes;

export async function create(file: Parameters<ConfigFiles["create"]>[1], { workspace }: PageAct): Promise<string> {
  return (await workspace.get(CONFIG_FILES)).create(TASK_FILES, file, mistakesIn(workspace));
}

export async function change(
  { path, changes }: { path: string; changes: KeyChanges },
  { workspace, requireSaved }: PageAct,
): Promise<void> {
  requireSaved(path);
  await (await workspace.get(CONFIG_FILES)).change(TASK_FILES, path, changes, mistakesIn(workspace));
}

export const remove = (name: string, call: PageAct): Promise<boolean> => confirmed(["tasks remove", "--", name], call);

export async function trust(name: string, call: PageAct): Promise<boolean> {
  return confirmed(["trust", (await (await call.workspace.get(TASKS)).fileOf(name)).path], call);
}

export async function setPaused(
  { name, paused }: { name: string; paused: boolean },
  { workspace }: PageAct,
): Promise<void> {
  await (await workspace.get(TASKS)).setPaused(name, paused);
}

/** Returns the run's id. */
export async function runNow(name: string, call: PageAct): Promise<string> {
  return (await (await call.workspace.get(TASKS)).run(name, withProgress(`Running ${name}`, call))).id;
}

export interface ShownTest extends Omit<TaskTest, "steps"> {
  steps: (Omit<TestStep, "actions"> & { actions: ShownAction[] })[];
}

export async function test(name: string, call: PageAct): Promise<ShownTest> {
  const result = await (await call.workspace.get(TASKS)).test(name, withProgress(`Testing ${name}`, call));
  return { ...result, steps: result.steps.map((step) => ({ ...step, actions: call.client.shownActions(step) })) };
}

export function setBackground(isOn: boolean, call: PageAct): Promise<boolean> {
  return confirmed([isOn ? "tasks enable" : "tasks disable"], call);
}
