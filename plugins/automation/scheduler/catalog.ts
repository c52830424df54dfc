import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, parse } from "node:path";
import { actionsOf, ifPresent, messageOf, parseYaml, readText, recordOf, TRUST_ACTION } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import { HOST, type Source, type Workspace } from "#kernel/contracts/kernel";
import type { JsonSchema, Problem, Violation } from "#kernel/contracts/problems";
import { SKILLS } from "#kernel/contracts/skills";
import { TASK_FILES, type TaskData, type UnusableTask } from "#kernel/contracts/tasks";
import { KeyError, type Schedule, scheduleOf } from "./schedule.ts";

export interface Entry {
  name: string;
  data: TaskData;
  source: Source;
  path: string;
  schedule: Schedule;
}

export interface Catalog {
  entries: Entry[];
  problems: Problem[];
  unusable: UnusableTask[];
}

export function folderOf({ dir = "" }: Partial<TaskData>): string | undefined {
  const path = dir.replace(/^~(?=$|[\\/])/, homedir);
  return isAbsolute(path) ? ifPresent(() => realpathSync.native(path)) : undefined;
}

export async function violationsOf(data: unknown, workspace: Workspace): Promise<Violation[]> {
  const point = workspace.plugins().find(({ manifest }) => manifest?.points?.tasks)?.manifest?.points?.tasks;
  return (await workspace.get(HOST)).validate(point?.schema as JsonSchema, data);
}

/** Finds what the schema cannot, so that it shows when the file is saved and not when the task is due. */
export async function checked(data: TaskData, workspace: Workspace): Promise<Schedule> {
  const schedule = scheduleOf(data);
  const [unknown] = await unknownNames(data, workspace);
  if (unknown) throw unknown;
  return schedule;
}

export async function unknownNames(data: Partial<TaskData>, workspace: Workspace): Promise<KeyError[]> {
  const errors: KeyError[] = [];
  for (const [key, token] of [
    ["agent", AGENTS],
    ["skill", SKILLS],
  ] as const) {
    const name = data[key];
    try {
      if (name) await (await workspace.get<{ get(name: string): Promise<unknown> }>(token)).get(name);
    } catch (error) {
      errors.push(new KeyError(key, messageOf(error), recordOf(error).actions));
    }
  }
  return errors;
}

/** The files that have problems and give no task. `names` has the tasks whose name is known, by path. */
function unusableIn({ entries, problems }: Omit<Catalog, "unusable">, names: Map<string, string>): UnusableTask[] {
  const paths = new Set(problems.map(({ path }) => path));
  for (const { path } of entries) paths.delete(path);
  return [...paths].map((path) => {
    const own = problems.filter((problem) => problem.path === path);
    const isUntrusted = actionsOf(...own).some(({ command }) => command[0] === TRUST_ACTION.command[0]);
    return { name: names.get(path) ?? parse(path).name, path, isUntrusted, problems: own };
  });
}

export async function readCatalog(workspace: Workspace): Promise<Catalog> {
  const catalog = { entries: [] as Entry[], problems: [...(await workspace.problems(TASK_FILES))] };
  const loaded = await workspace.contributions(TASK_FILES);
  for (const { name, data, source, path } of loaded) {
    try {
      if (data.dir && (source === "workspace" || !folderOf(data)))
        throw new KeyError(
          "dir",
          '"dir" is only for tasks in the SleepyCode home folder, and must be the absolute path of an existing folder.',
        );
      // One of the user's tasks with no folder of its own must not start work in an untrusted repository.
      if (source !== "workspace" && (data.dir ? folderOf(data) !== workspace.root : !workspace.trust.trusted)) continue;
      catalog.entries.push({ name, data, source, path, schedule: await checked(data, workspace) });
    } catch (error) {
      const document = await parseYaml(ifPresent(() => readText(path)) ?? "").catch(() => undefined);
      const line = document?.lineOf(error instanceof KeyError ? [error.key] : []);
      const actions = error instanceof KeyError ? error.actions : undefined;
      catalog.problems.push({ path, line, message: messageOf(error), severity: "error", actions });
    }
  }
  return { ...catalog, unusable: unusableIn(catalog, new Map(loaded.map(({ path, name }) => [path, name]))) };
}
