import { actionsOf, approvalFor, formatProblem, fromParts, requestId, SleepyError } from "#kernel/api";
import type { Command, CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import { CONFIG_FILES } from "#kernel/contracts/config-files";
import {
  TASK_FILES,
  type TaskRun,
  type TaskRunOptions,
  TASKS,
  type Tasks,
  type TaskStatus,
} from "#kernel/contracts/tasks";
import { listActions, resumeActions, runActions } from "./actions.ts";
import { runToDiscard } from "./discard.ts";
import { changedNothing, ranInFolder } from "./inbox.ts";
import { offBranchItems, offBranchLines, runText, taskText } from "./text.ts";

const SHOWN_RUNS = 30;
const EXIT_CODES: Partial<Record<TaskStatus, number>> = { failed: 1, waiting: 3, stopped: 3, interrupted: 130 };

type Subcommand = (tasks: Tasks, subject: string, input: CommandInput) => Promise<CommandResult>;

const optionsOf = ({ signal, dialogs }: CommandInput): TaskRunOptions => ({
  signal,
  onProgress: (text) => dialogs.inform(text),
});
/** For a command whose only step is to wait. An editor shows progress with a Cancel button. */
const waitingOf = ({ signal, dialogs }: CommandInput): TaskRunOptions => ({
  signal,
  onProgress: (text) => dialogs.progress(text),
});
const restOf = ({ args }: CommandInput): string | undefined => args.slice(1).join(" ") || undefined;

async function ended(tasks: Tasks, run: TaskRun): Promise<CommandResult> {
  // Too many failures in a row pause the task.
  const { items } = run.status === "failed" || run.status === "stopped" ? await tasks.list() : { items: [] };
  return {
    text: runText(run, true),
    json: run,
    actions: [...runActions(run), ...items.filter(({ name }) => name === run.name).flatMap(resumeActions)],
    exitCode: EXIT_CODES[run.status],
  };
}

/** Of a run in the user's folder. Its changes may have been undone since, or its thread deleted. */
async function hasNothingToUndo(run: TaskRun, tasks: Tasks): Promise<boolean> {
  return changedNothing(run) || (!!run.files && !(await tasks.diff(run.id)).files.length);
}

function listing(runs: TaskRun[], whenEmpty: string): CommandResult {
  const more =
    runs.length > SHOWN_RUNS
      ? [`${runs.length - SHOWN_RUNS} older runs are not shown. Add --json to see them all.`]
      : [];
  return {
    text: [...runs.slice(0, SHOWN_RUNS).map((run) => runText(run)), ...more].join("\n") || whenEmpty,
    json: { items: runs, problems: [] },
    actions: listActions(runs.slice(0, SHOWN_RUNS)),
  };
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  async list(tasks) {
    const { items, problems } = await tasks.list();
    const lines = [
      ...items.map(taskText),
      ...problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`),
    ];
    return {
      text: lines.join("\n") || "There are no tasks.",
      actions: lines.length
        ? [...items.flatMap(resumeActions), ...actionsOf(...problems)]
        : [{ label: "See how to create a task", command: ["help", "tasks", "new"] }],
      json: { items, problems },
    };
  },
  history: async (tasks, name) => listing(await tasks.history(name), "Nothing has run yet."),
  async inbox(tasks) {
    const [items, { problems }] = [await tasks.inbox(), await tasks.list()];
    const silent = problems.map((problem) => `A task is not running. ${formatProblem(problem)}`);
    const listed = listing(items, "The inbox is empty.");
    return {
      text: [...silent, listed.text].join("\n"),
      json: { items, problems },
      actions: actionsOf(listed, ...problems),
    };
  },
  async show(tasks, wanted): Promise<ResultOf<"tasks show">> {
    const { id } = await tasks.find(wanted);
    const { patch, files } = await tasks.diff(id);
    const run = await tasks.find(id);
    const actions = runActions(run).filter(({ command }) => command[1] !== "show");
    const isGone = ranInFolder(run) && run.files?.length && !files.length;
    const changes = isGone
      ? "There is no diff, because the changes were undone or the run's thread was deleted."
      : patch;
    return { text: `${runText(run, true)}\n\n${changes}`.trimEnd(), format: "diff", json: { ...run, patch }, actions };
  },
  run: async (tasks, name, input) => ended(tasks, await tasks.run(name, optionsOf(input))),
  async test(tasks, name, input): Promise<ResultOf<"tasks test">> {
    const json = await tasks.test(name, waitingOf(input));
    const rows = json.steps.map((step) => [step.status, step.name, step.detail]);
    const outputs = json.steps.flatMap((step) => (step.output ? `\n${step.name} output:\n${step.output}` : []));
    return {
      ...fromParts({ rows, statusColumn: 0, nameColumn: 1 }, ...outputs, `\n${json.summary}`),
      json,
      actions: actionsOf(...json.steps),
      exitCode: json.status === "error" ? 1 : 0,
    };
  },
  async status(tasks) {
    const json = await tasks.scheduling();
    return { text: json.text, json, actions: json.actions };
  },
  async remove(tasks, wanted, { dialogs, workspace }) {
    const { name, path } = await tasks.fileOf(wanted);
    if (!(await workspace.get(CONFIG_FILES)).isEditable(TASK_FILES, path))
      throw new SleepyError({
        code: "usage.not-ours",
        problem: `"${name}" is defined in ${path}, which is not one of your task files.`,
        actions: [{ label: "Pause the task", command: ["tasks", "pause", name] }],
      });
    const isShared = (await tasks.list()).items.some(
      (task) => task.path === path && task.source === "user" && !task.dir,
    );
    const detail = `This deletes ${path}${isShared ? ", so the task stops in all your projects" : ""}. Its runs and their work are kept.`;
    if (!(await dialogs.confirm(`Remove the task "${name}"?`, detail)))
      return { text: "Nothing was changed.", exitCode: 2 };
    await tasks.remove(name);
    return { text: `Removed ${name}.`, json: { name } };
  },
  continue: async (tasks, run, input) =>
    ended(tasks, await tasks.continue(run, { ...optionsOf(input), prompt: restOf(input) })),
  async approve(tasks, wanted, input) {
    const { options } = input;
    const remembers = options.always || options["read-only"];
    const { id, approval } = await tasks.find(wanted, (run) => Boolean(run.approval));
    const shown = remembers && approval ? requestId(approval) : undefined;
    const decision = approval ? approvalFor(approval, options) : { approved: true };
    return ended(
      tasks,
      await tasks.continue(id, { ...optionsOf(input), callId: options.call?.toString() ?? shown, decision }),
    );
  },
  reject: async (tasks, run, input) =>
    ended(
      tasks,
      await tasks.continue(run, {
        ...optionsOf(input),
        callId: input.options.call?.toString(),
        decision: { approved: false, note: restOf(input) },
      }),
    ),
  async merge(tasks, wanted, input) {
    const run = await tasks.merge(wanted, { ...waitingOf(input), commit: input.options.commit?.toString() });
    const copied = run.copied ? [`These ignored files were copied to your folder: ${run.copied.join(", ")}`] : [];
    const actions = runActions(run).filter(({ command }) => command[1] === "discard");
    return { text: [`Merged ${run.id}.`, ...copied, ...offBranchLines(run)].join("\n"), json: run, actions };
  },
  async discard(tasks, wanted, input) {
    const run = await runToDiscard(wanted, tasks);
    const { id, branch, thread, offBranch } = run;
    const alsoLost =
      offBranch &&
      ["This work will also be deleted, and there is no other copy:", ...offBranchItems(offBranch)].join("\n");
    if (branch && !(await input.dialogs.confirm(`Delete the branch ${branch} and its work?`, alsoLost)))
      return { text: "Nothing was changed.", exitCode: 2 };
    const json = await tasks.discard(id, waitingOf(input));
    if (json.review === "merged") return { text: `${id} was already merged, and the merge is kept.`, json };
    if (!thread || !ranInFolder(run) || (await hasNothingToUndo(run, tasks))) return { text: `Discarded ${id}.`, json };
    return {
      text: `Discarded ${id}. The run's changes to your folder are kept until you undo them.`,
      json,
      actions: [{ label: "Undo its changes", command: ["undo", "--turn", "all", "--thread", thread] }],
    };
  },
  pause: async (tasks, name) => (
    await tasks.setPaused(name, true),
    { text: `${name} is paused.`, json: { name, paused: true } }
  ),
  resume: async (tasks, name) => (
    await tasks.setPaused(name, false),
    { text: `${name} will run again.`, json: { name, paused: false } }
  ),
};

export const COMMANDS: Record<string, Command> = Object.fromEntries(
  Object.entries(SUBCOMMANDS).map(([name, subcommand]) => [
    name,
    async (input) => subcommand(await input.workspace.get(TASKS), input.args[0] ?? "", input),
  ]),
);
