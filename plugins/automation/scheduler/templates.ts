// Common night jobs. Each is filled with the commands that were detected in the project.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fold } from "#kernel/api";
import type { Workspace } from "#kernel/contracts/kernel";
import { type ProfileAction, PROFILES } from "#kernel/contracts/profiles";
import type { TaskData, TaskTemplate } from "#kernel/contracts/tasks";
import { Zone } from "./zone.ts";

export const WEEKDAY_NIGHTS = "0 3 * * 1-5";

interface Job extends Omit<TaskTemplate, "name" | "values">, Pick<Partial<TaskData>, "cron" | "prompt" | "report"> {
  /** The project's commands that decide whether a run succeeded. */
  checks: ProfileAction[];
}

const JOBS: Job[] = [
  {
    id: "fix-tests",
    title: "Fix failing tests",
    icon: "beaker",
    description: "Runs the tests, and fixes the cause of each failure.",
    cron: WEEKDAY_NIGHTS,
    prompt:
      "Run the tests. Find the cause of each failure and fix it. Do not delete, skip or weaken a test. If all tests pass, change nothing.",
    checks: ["test"],
  },
  {
    id: "dependencies",
    title: "Update dependencies",
    icon: "package",
    description: "Takes patch and minor updates, and keeps the tests passing.",
    cron: "0 3 * * 1",
    prompt:
      "Update the dependencies to their newest patch and minor versions, and fix what that breaks. Leave out an update that you cannot make work. List what you updated, and the major versions that are available.",
    checks: ["test"],
  },
  {
    id: "lint",
    title: "Fix lint and type errors",
    icon: "checklist",
    description: "Fixes warnings without changing what the code does.",
    cron: WEEKDAY_NIGHTS,
    prompt:
      "Fix the lint warnings and type errors, without changing what the code does. Do not turn off a rule or hide an error. If there are none, change nothing.",
    checks: ["lint", "typecheck", "test"],
  },
  {
    id: "add-tests",
    title: "Add missing tests",
    icon: "shield",
    description: "Writes tests for recently changed code that has none.",
    cron: "0 3 * * 3",
    prompt:
      "Find one important part of the recently changed code that has no tests. Write tests for it, in the style of the existing ones. Change only test files. If a test finds a bug, describe it in your answer and leave that test out.",
    checks: ["test"],
  },
  {
    id: "docs",
    title: "Keep the docs up to date",
    icon: "book",
    description: "Corrects documentation that no longer matches the code.",
    cron: "0 3 * * 5",
    prompt:
      "Compare the README and the documentation with the commits of the last 7 days. Correct what is now wrong or missing. Change only documentation. If it is all correct, change nothing.",
    checks: [],
  },
  {
    id: "weekly-summary",
    title: "Summarise the week",
    icon: "note",
    description: "Reports what changed in the last 7 days, and what looks risky.",
    cron: "0 7 * * 1",
    prompt:
      "Summarise the commits of the last 7 days: what changed, why it matters, and what looks risky or unfinished. Keep it under 300 words. Change no files.",
    report: true,
    checks: [],
  },
  {
    id: "custom",
    title: "Your own job",
    icon: "edit",
    description: "Starts with an empty prompt.",
    cron: WEEKDAY_NIGHTS,
    checks: ["test"],
  },
];

export const taskPath = (name: string, { configRoot }: Workspace, ending = "yaml"): string =>
  join(configRoot, ".sleepycode", "tasks", `${name}.${ending}`);

export async function templatesFor(workspace: Workspace, tasks: { name: string }[]): Promise<TaskTemplate[]> {
  const profiles = await workspace.find(PROFILES);
  const detected = (await profiles?.list(["."])) ?? [];
  const profile = detected.find(({ test }) => test) ?? detected[0];
  const isTaken = (name: string): boolean =>
    tasks.some((task) => fold(task.name) === fold(name)) ||
    ["yaml", "yml"].some((ending) => existsSync(taskPath(name, workspace, ending)));
  const freeName = (id: string, number = 1): string => {
    const name = number > 1 ? `${id}-${number}` : id;
    return isTaken(name) ? freeName(id, number + 1) : name;
  };
  return JOBS.map(({ id, title, icon, checks, description, cron, ...work }) => {
    const commands = checks.flatMap((action) => profile?.[action] ?? []);
    const checking = profile &&
      commands.length > 0 && {
        trustedCommands: commands,
        check: profiles?.commandLine(profile, commands.join(" && ")),
      };
    const timezone = new Zone(undefined).name;
    const values: Partial<TaskData> = {
      ...(work.prompt && { description }),
      cron,
      timezone,
      ...work,
      approval: "auto",
      ...checking,
      maxCost: 0.5,
    };
    return { id, title, description, icon, name: freeName(id), values };
  });
}
