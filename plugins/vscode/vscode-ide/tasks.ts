import { stripVTControlCharacters } from "node:util";
import { Disposable, type Task, tasks } from "vscode";
import { problemLines } from "#kernel/contracts/languages";
import type { Plan, ToolContext, ToolInputs, ToolResult } from "#kernel/contracts/tools";
import { editorProblems } from "./diagnostics.ts";
import { type Project, ideError } from "./project.ts";
import { commandEffects, commandOf, labelOf, tasksOf, withDependencies } from "./task-effects.ts";
import { TaskOutput } from "./task-output.ts";

/** The last output, and what a problem matcher finds, arrive after the task has ended. */
const LATE_OUTPUT_MS = 400;
/** Shell integration's escape sequences, which may contain any text. */
const SHELL_SEQUENCES = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

const plain = (output: string): string =>
  stripVTControlCharacters(output.replace(SHELL_SEQUENCES, "")).replace(/\r+\n?/g, "\n");

function choices(all: Task[]): string {
  const lines = all.map((task) => [labelOf(task), commandOf(task)].filter(Boolean).join(" — "));
  return lines.join("\n") || "The editor has no tasks for this folder. Use run_command.";
}

async function runChain(chain: Task[], task: Task, project: Project, context: ToolContext): Promise<ToolResult> {
  const labels = new Set(chain.map(labelOf));
  const known = new Set(problemLines(editorProblems(), project.paths));
  const printed = new TaskOutput((text) => context.output(plain(text)));
  let output: string;
  let ending: { label: string; exitCode: number | undefined } | undefined;
  let finish = (): void => undefined;
  const finished = new Promise<void>((resolve) => (finish = () => void setTimeout(resolve, LATE_OUTPUT_MS)));
  const stop = (): void => {
    for (const execution of tasks.taskExecutions) if (labels.has(labelOf(execution.task))) execution.terminate();
    finish();
  };
  const listeners = Disposable.from(
    printed,
    tasks.onDidStartTaskProcess(({ execution, processId }) => {
      if (labels.has(labelOf(execution.task))) printed.addProcess(processId);
    }),
    tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      const label = labelOf(execution.task);
      if (!labels.has(label)) return;
      // Dependencies run in parallel, so one may end well after another has failed.
      if (!ending || ending.exitCode === 0) ending = { label: exitCode === 0 ? labelOf(task) : label, exitCode };
      // The editor starts nothing that depends on a failed task.
      if (exitCode !== 0) finish();
    }),
    tasks.onDidEndTask(({ execution }) => labelOf(execution.task) === labelOf(task) && finish()),
  );
  context.signal.addEventListener("abort", stop);
  try {
    // For a task that only has dependencies, this settles late or never.
    const starting = Promise.resolve(tasks.executeTask(task));
    if (task.isBackground)
      return await starting.then(() => ({ text: "The task keeps running in the editor's terminal." }));
    await Promise.race([finished, starting.then(() => finished)]);
    output = await printed.all();
  } finally {
    context.signal.removeEventListener("abort", stop);
    listeners.dispose();
  }
  const problems = problemLines(editorProblems(), project.paths).filter((line) => !known.has(line));
  const parts = [
    plain(output).trim() || "[The editor captured no output. To see it, use run_command.]",
    ending?.exitCode === undefined
      ? "[The task returned no exit code.]"
      : `["${ending.label}" ended with exit code ${ending.exitCode}.]`,
    problems.length && `New problems in the editor:\n${project.listed(problems)}`,
  ];
  const failed = context.signal.aborted || (ending !== undefined && ending.exitCode !== 0);
  return { text: parts.filter(Boolean).join("\n"), failed, details: { exitCode: ending?.exitCode } };
}

export async function planTask({ name }: ToolInputs["run_task"], project: Project): Promise<Plan> {
  const all = await tasksOf(project);
  if (!name) return { title: "List the editor's tasks", effects: [], execute: async () => ({ text: choices(all) }) };
  project.assertNoSandbox("tasks");
  const task = all.find((each) => labelOf(each) === name) ?? all.find((each) => each.name === name);
  if (!task) throw ideError("no-task", `There is no task "${name}".`, `Available tasks:\n${choices(all)}`);
  if (tasks.taskExecutions.some((execution) => labelOf(execution.task) === labelOf(task)))
    throw ideError(
      "task-running",
      `The task "${name}" is already running.`,
      "Wait for it, or ask the user to stop it.",
    );
  const chain = withDependencies(task, all, project);
  // A task also has an environment, a shell and variables of its own, so a trusted command is not enough to allow it.
  const description = `Starts the editor's task "${labelOf(task)}".`;
  return {
    title: `Run the task ${labelOf(task)}`,
    effects: [{ kind: "other", description }, ...(await commandEffects(chain, project))],
    alwaysAsk: chain.some(({ isBackground }) => isBackground),
    execute: (context) => runChain(chain, task, project, context),
  };
}
