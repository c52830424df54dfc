import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { ifPresent, messageOf, parseYaml, readText, recordOf } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import type { Source, Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { SKILLS } from "#kernel/contracts/skills";
import { TASK_FILES, type TaskData } from "#kernel/contracts/tasks";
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
}

export function folderOf({ dir = "" }: TaskData): string | undefined {
  const path = dir.replace(/^~(?=$|[\\/])/, homedir);
  return isAbsolute(path) ? ifPresent(() => realpathSync.native(path)) : undefined;
}

/** Finds what the schema cannot, so that it shows when the file is saved and not when the task is due. */
export async function checked(data: TaskData, workspace: Workspace): Promise<Schedule> {
  const schedule = scheduleOf(data);
  for (const [key, token] of [
    ["agent", AGENTS],
    ["skill", SKILLS],
  ] as const) {
    const name = data[key];
    try {
      if (name) await (await workspace.get<{ get(name: string): Promise<unknown> }>(token)).get(name);
    } catch (error) {
      throw new KeyError(key, messageOf(error), recordOf(error).actions);
    }
  }
  return schedule;
}

export async function readCatalog(workspace: Workspace): Promise<Catalog> {
  const catalog: Catalog = { entries: [], problems: [...(await workspace.problems(TASK_FILES))] };
  for (const { name, data, source, path } of await workspace.contributions(TASK_FILES)) {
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
  return catalog;
}
