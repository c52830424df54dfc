// Writes task files, for the user and for the agent.
import { existsSync } from "node:fs";
import { didYouMean, messageOf, parseYaml, saveFile, SleepyError } from "#kernel/api";
import { type CommandInput, type CommandResult, isDismissed } from "#kernel/contracts/commands";
import { FILES, PATHS } from "#kernel/contracts/files";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { type TaskData, TASKS, type TaskTemplate } from "#kernel/contracts/tasks";
import type { FileWrite, Tool, ToolInputs } from "#kernel/contracts/tools";
import { ENABLE_ACTION } from "./actions.ts";
import { checked, violationsOf } from "./catalog.ts";
import { nextTimes } from "./schedule.ts";
import { taskPath, WEEKDAY_NIGHTS } from "./templates.ts";
import { taskText } from "./text.ts";
import { Zone } from "./zone.ts";

const WHO_RUNS_IT =
  "The task runs while VS Code or the task daemon is open. To run it when both are closed, enable background tasks.";

/** The schedule in words and its next times, or why the text is not a task. */
async function preview(name: string, text: string, workspace: Workspace): Promise<string> {
  try {
    const task = (await parseYaml(text)).value as TaskData;
    const violations = await violationsOf(task, workspace);
    if (violations.length) throw new Error(violations.map(({ message }) => message).join(" "));
    if ((task.name ?? name) !== name) throw new Error(`The task's "name" must be ${name}.`);
    const schedule = await checked(task, workspace);
    const next = nextTimes(schedule, Date.now(), Date.now(), 3).map((time) => new Date(time).toISOString());
    return taskText({ name, schedule: schedule.words(), next, timezone: schedule.zone.name });
  } catch (cause) {
    throw new SleepyError({ code: "usage.bad-task", problem: `The task was not written. ${messageOf(cause)}`, cause });
  }
}

function starter(prompt: string, cron: string): string {
  return `${prompt ? "" : "enabled: false # Remove this line once the prompt is written.\n"}cron: ${JSON.stringify(cron)} # Or "every: 6h", or "at: 2027-01-31 09:00".
timezone: ${new Zone(undefined).name}
prompt: ${JSON.stringify(prompt || "Describe the work, and how to tell that it is finished.")}
approval: auto # Commands run in the sandbox. Destructive ones wait for your approval.
trustedCommands: [] # Such as [npm test]. These run without asking where there is no sandbox.
# check: npm test
maxCost: 0.50
`;
}

async function templateOf(wanted: string, workspace: Workspace): Promise<TaskTemplate> {
  const templates = await (await workspace.get(TASKS)).templates();
  const template = templates.find(({ id }) => id === wanted);
  if (template) return template;
  const ids = templates.map(({ id }) => id);
  throw new SleepyError({
    code: "usage.arguments",
    problem: `There is no template "${wanted}".${didYouMean(wanted, ids)}`,
    next: `Available templates: ${ids.join(", ")}.`,
  });
}

export async function createTask({
  args: [given, ...words],
  options,
  dialogs,
  workspace,
}: CommandInput): Promise<CommandResult> {
  const template = typeof options.template === "string" ? await templateOf(options.template, workspace) : undefined;
  const answer = given ?? template?.name ?? (await dialogs.input("The task's name"));
  if (isDismissed(answer, dialogs)) return {};
  const name = answer ?? "";
  const path = taskPath(name, workspace);
  if (!/^\w[\w-]{0,59}$/.test(name) || existsSync(path))
    throw new SleepyError({
      code: "usage.bad-name",
      problem: existsSync(path)
        ? `A task named "${name}" already exists.`
        : "A task's name must have 1 to 60 characters, and only letters, digits, _ and -.",
      next: 'Choose a name such as "dependencies".',
    });
  const prompt = words.join(" ") || (template?.values.prompt ?? "");
  const cron = typeof options.cron === "string" ? options.cron : (template?.values.cron ?? WEEKDAY_NIGHTS);
  const text =
    template && prompt
      ? (await import("yaml")).stringify({ ...template.values, cron, prompt }, { lineWidth: 0 })
      : starter(prompt, cron);
  const schedule = await preview(name, text, workspace);
  await saveFile(path, text);
  await workspace.trust.consent([path]);
  const grants = template ? (await (await workspace.get(TASKS)).preview(template.values)).grants : [];
  const advice = prompt
    ? [schedule, ...grants, WHO_RUNS_IT].join("\n")
    : "Edit the file to describe the task. If you edit it outside VS Code, trust it again afterwards.";
  const trust = { label: "Trust the edited file", command: ["trust", `.sleepycode/tasks/${name}.yaml`] };
  return {
    text: `Wrote ${path}\n${advice}`,
    json: { name, path },
    actions: [prompt ? ENABLE_ACTION : trust],
    open: path,
  };
}

export const scheduleTask: Tool<ToolInputs["schedule_task"]> = {
  async prepare({ name, yaml }, { scope }) {
    const [workspace, files] = [await scope.get(WORKSPACE), await scope.get(FILES)];
    const schedule = await preview(name, yaml, workspace);
    const path = (await scope.get(PATHS)).admit(`.sleepycode/tasks/${name}.yaml`).absolute;
    const change: FileWrite = {
      kind: "file.write",
      path,
      before: await files.read(path),
      after: Buffer.from(`${yaml.trimEnd()}\n`),
    };
    return {
      title: `Schedule ${schedule.split("\n")[0]}`,
      effects: [change],
      alwaysAsk: true,
      async execute() {
        await files.apply(change);
        // The approval counts as trust. A worktree's copy is a file on a branch, like any other.
        if (workspace.root === workspace.configRoot) await workspace.trust.consent([path]);
        return { text: `${schedule}\n${WHO_RUNS_IT}` };
      },
    };
  },
};
