import { CONFIG_FILES } from "#kernel/contracts/config-files";
import type { Source } from "#kernel/contracts/kernel";
import { type PageProblem, pageProblems, type PageRead } from "#kernel/contracts/pages";
import type { JsonSchema } from "#kernel/contracts/problems";
import {
  type Scheduling,
  TASK_FILES,
  type TaskData,
  type TaskPreview,
  TASKS,
  type TaskTemplate,
} from "#kernel/contracts/tasks";
import { type ListedRun, listedRun } from "./listed-run.ts";

export interface ListedTask {
  name: string;
  path: string;
  /** A task that is `off` says so in its file, and so cannot be resumed. */
  state: "scheduled" | "paused" | "off" | "untrusted" | "broken";
  /** For a task that cannot run, the reason. */
  description: string;
  source?: Source;
  schedule?: string;
  next?: string;
  paused?: string;
  isRunning?: boolean;
  lastRun?: ListedRun;
}

export interface Overview {
  tasks: ListedTask[];
  inbox: ListedRun[];
  problems: PageProblem[];
  scheduling: Scheduling;
}

export async function overview(_: undefined, { workspace, client }: PageRead): Promise<Overview> {
  const service = await workspace.get(TASKS);
  const [{ items, unusable, problems }, history] = [await service.list(), await service.history()];
  const running = new Set(history.flatMap(({ name, status }) => (status === "running" ? name : [])));
  const newest = new Map(history.toReversed().map((run) => [run.name, run]));
  const usable = items.map(
    ({ name, path, source, description, prompt, schedule, next, paused, enabled }): ListedTask => {
      const last = newest.get(name);
      return {
        name,
        path,
        state: enabled === false ? "off" : paused ? "paused" : "scheduled",
        description: description ?? prompt,
        source,
        schedule,
        next: next[0],
        paused,
        isRunning: running.has(name),
        lastRun: last && listedRun(last),
      };
    },
  );
  const others = unusable.map(({ name, path, isUntrusted, problems: [first] }): ListedTask => ({
    name,
    path,
    state: isUntrusted ? "untrusted" : "broken",
    description: first?.message ?? "",
  }));
  return {
    tasks: [...others, ...usable],
    inbox: (await service.inbox()).map(listedRun),
    problems: pageProblems(problems, client),
    scheduling: await service.scheduling(),
  };
}

export interface TaskFile {
  schema: JsonSchema;
  isEditable: boolean;
  /** Absent while the file cannot be parsed. */
  values?: Record<string, unknown>;
}

export async function file(path: string, { workspace }: PageRead): Promise<TaskFile> {
  const files = await workspace.get(CONFIG_FILES);
  const [schema, isEditable] = [files.schemaOf(TASK_FILES), files.isEditable(TASK_FILES, path)];
  return { schema, isEditable, values: isEditable ? (await files.read(TASK_FILES, path)).values : undefined };
}

export async function templates(
  _: undefined,
  { workspace }: PageRead,
): Promise<{ schema: JsonSchema; items: TaskTemplate[] }> {
  const schema = (await workspace.get(CONFIG_FILES)).schemaOf(TASK_FILES);
  return { schema, items: await (await workspace.get(TASKS)).templates() };
}

export async function preview(values: Partial<TaskData>, { workspace }: PageRead): Promise<TaskPreview> {
  return (await workspace.get(TASKS)).preview(values);
}
