// What a task will run, as far as the editor reports it, so that command rules apply to tasks too.
import { resolve } from "node:path";
import { ProcessExecution, ShellExecution, type Task, tasks, TaskScope, workspace as editor } from "vscode";
import { SHELL } from "#kernel/contracts/shell";
import type { Effect } from "#kernel/contracts/tools";
import type { Project } from "./project.ts";

interface Declared {
  label?: string;
  dependsOn?: unknown;
}

export const quotedWord = (word: string): string =>
  /^[\w./:=@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;

/** As the editor's picker and `dependsOn` name it. */
export const labelOf = ({ source, name }: Task): string =>
  source === "Workspace" || name.startsWith(`${source}: `) ? name : `${source}: ${name}`;

export async function tasksOf({ folder }: Project): Promise<Task[]> {
  if (!folder) return [];
  return (await tasks.fetchTasks()).filter(({ scope }) =>
    typeof scope === "object" ? scope.uri.toString() === folder.uri.toString() : scope !== TaskScope.Global,
  );
}

export function commandOf({ execution }: Task): string | undefined {
  if (execution instanceof ProcessExecution) return [execution.process, ...execution.args].map(quotedWord).join(" ");
  if (!(execution instanceof ShellExecution)) return undefined;
  if (execution.commandLine !== undefined) return execution.commandLine;
  // The editor hands the shell a word as it is, unless it has a space.
  const words = [execution.command ?? "", ...(execution.args ?? [])];
  return words
    .map((word) => (typeof word === "string" ? word : word.value))
    .map((word, index) => (index && /\s/.test(word) ? quotedWord(word) : word))
    .join(" ");
}

/** The task, after all that it depends on. */
export function withDependencies(task: Task, all: Task[], project: Project, seen = new Set<Task>()): Task[] {
  if (seen.has(task)) return [];
  seen.add(task);
  const declared = editor.getConfiguration("tasks", project.folder).get<Declared[]>("tasks") ?? [];
  const labels = [declared.find(({ label }) => label === labelOf(task))?.dependsOn].flat();
  const needed = all.filter((each) => labels.includes(labelOf(each)));
  return [...needed.flatMap((each) => withDependencies(each, all, project, seen)), task];
}

export async function commandEffects(chain: Task[], { root, run }: Project): Promise<Effect[]> {
  const { kind: shell } = await run.scope.get(SHELL);
  const inRoot = (text: string): string => text.replaceAll("${workspaceFolder}", () => root);
  return chain.flatMap((task): Effect[] => {
    const command = commandOf(task);
    const cwd = (task.execution as ShellExecution | undefined)?.options?.cwd ?? root;
    return command ? [{ kind: "command", command: inRoot(command), cwd: resolve(root, inRoot(cwd)), shell }] : [];
  });
}
