import { formatProblem } from "#kernel/api";
import type { Command, CommandInput, CommandResult } from "#kernel/contracts/commands";
import { type TaskRun, type TaskRunOptions, TASKS, type Tasks, type TaskStatus } from "#kernel/contracts/tasks";
import { offBranchItems, offBranchLines, runText, taskText } from "./text.ts";

const SHOWN_RUNS = 30;
const EXIT_CODES: Partial<Record<TaskStatus, number>> = { failed: 1, waiting: 3, stopped: 3, interrupted: 130 };

type Verb = (tasks: Tasks, subject: string, input: CommandInput) => Promise<CommandResult>;

const optionsOf = ({ signal, dialogs }: CommandInput): TaskRunOptions => ({
  signal,
  onProgress: (text) => dialogs.inform(text),
});
const restOf = ({ args }: CommandInput): string | undefined => args.slice(1).join(" ") || undefined;
const ended = (run: TaskRun): CommandResult => ({
  text: runText(run, true),
  json: run,
  exitCode: EXIT_CODES[run.status],
});

function listing(runs: TaskRun[], whenEmpty: string): CommandResult {
  const more = runs.length > SHOWN_RUNS ? [`${runs.length - SHOWN_RUNS} older ones show with --json.`] : [];
  return {
    text: [...runs.slice(0, SHOWN_RUNS).map((run) => runText(run)), ...more].join("\n") || whenEmpty,
    json: { items: runs, problems: [] },
  };
}

const VERBS: Record<string, Verb> = {
  async list(tasks) {
    const { items, problems } = await tasks.list();
    const lines = [
      ...items.map(taskText),
      ...problems.map((problem) => `${problem.severity}: ${formatProblem(problem)}`),
    ];
    return {
      text: lines.join("\n") || "No tasks. Write one with: sleepycode tasks new NAME",
      json: { items, problems },
    };
  },
  history: async (tasks, name) => listing(await tasks.history(name), "Nothing has run yet."),
  async inbox(tasks) {
    const [items, { problems }] = [await tasks.inbox(), await tasks.list()];
    const silent = problems.map((problem) => `A task is not running. ${formatProblem(problem)}`);
    return { text: [...silent, listing(items, "The inbox is empty.").text].join("\n"), json: { items, problems } };
  },
  async show(tasks, wanted) {
    const { id } = await tasks.find(wanted);
    const { patch } = await tasks.diff(id);
    const run = await tasks.find(id);
    return { text: `${runText(run, true)}\n\n${patch}`.trimEnd(), json: { ...run, patch } };
  },
  run: async (tasks, name, input) => ended(await tasks.run(name, optionsOf(input))),
  continue: async (tasks, run, input) =>
    ended(await tasks.continue(run, { ...optionsOf(input), prompt: restOf(input) })),
  approve: async (tasks, run, input) =>
    ended(await tasks.continue(run, { ...optionsOf(input), decision: { approved: true } })),
  reject: async (tasks, run, input) =>
    ended(await tasks.continue(run, { ...optionsOf(input), decision: { approved: false, note: restOf(input) } })),
  async merge(tasks, wanted) {
    const run = await tasks.merge(wanted);
    const copied = run.copied ? [`These ignored files were copied to your folder: ${run.copied.join(", ")}`] : [];
    return { text: [`Merged ${run.id}.`, ...copied, ...offBranchLines(run)].join("\n"), json: run };
  },
  async discard(tasks, wanted, { dialogs }) {
    const { id, branch, thread, files, offBranch } = await tasks.find(wanted);
    const alsoLost =
      offBranch && ["This is deleted too, and has no other copy:", ...offBranchItems(offBranch)].join("\n");
    if (branch && !(await dialogs.confirm(`Delete the branch ${branch} and its work?`, alsoLost)))
      return { text: "Nothing was changed.", exitCode: 2 };
    const rest =
      thread && !files && !branch
        ? ` What it changed in your folder stays until: sleepycode undo --turn all --thread ${thread}`
        : "";
    return { text: `Discarded ${id}.${rest}`, json: await tasks.discard(id) };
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
  Object.entries(VERBS).map(([name, verb]) => [
    name,
    async (input) => verb(await input.workspace.get(TASKS), input.args[0] ?? "", input),
  ]),
);
