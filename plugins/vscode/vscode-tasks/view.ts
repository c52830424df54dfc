import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row } from "#kernel/contracts/editor-kit";
import { HOOKS } from "#kernel/contracts/hooks";
import type { Workspace } from "#kernel/contracts/kernel";
import { type Task, TASKS, type Tasks } from "#kernel/contracts/tasks";
import { RunRows } from "./runs.ts";

const LISTED_RUNS = 20;
const SWITCHES = { tasksHooks: "scheduled tasks", hooks: "hooks" };

async function taskRows(ui: EditorUi, kit: EditorKit, tasks: Tasks): Promise<Row[]> {
  const runs = new RunRows(ui, kit, tasks);
  const [{ items, problems }, history, inbox] = [await tasks.list(), await tasks.history(), await tasks.inbox()];
  const rowOf = ({ name, schedule, next, paused, enabled, prompt, path }: Task): Row => {
    const own = history.filter((run) => run.name === name);
    const isRunning = own.some(({ status }) => status === "running");
    const state = isRunning
      ? "running"
      : paused
        ? "paused"
        : next[0]
          ? `next ${kit.when(next[0])}`
          : "no more runs scheduled";
    return {
      label: name,
      description: `${state} · ${schedule}`,
      tooltip: [
        schedule,
        paused ? `Paused: ${paused}` : `Next: ${next.map((time) => kit.when(time)).join("; ") || "never"}`,
        prompt,
      ].join("\n"),
      icon: isRunning ? "sync~spin" : paused ? "debug-pause" : "calendar",
      open: () => kit.openFile(path),
      verbs: {
        run: !isRunning && (() => runs.withProgress(name, (options) => tasks.run(name, options))),
        pause: !paused && (() => tasks.setPaused(name, true)),
        resume: !!paused && enabled !== false && (() => tasks.setPaused(name, false)),
      },
      children: own.slice(0, LISTED_RUNS).map((run) => runs.rowOf(run, "history")),
    };
  };
  return [
    group(
      "Inbox",
      "inbox",
      inbox.map((run) => runs.rowOf(run, "inbox")),
    ),
    {
      ...group(
        "Tasks",
        "checklist",
        [...kit.problemRows(problems), ...items.map(rowOf)],
        problems.length + items.length,
      ),
      verbs: { add: () => kit.perform("tasks", "new") },
    },
  ];
}

async function hookRows(workspace: Workspace, kit: EditorKit): Promise<Row> {
  const hooks = (await workspace.contributions(HOOKS)).map(
    ({ name, path, data: { on, action, run, enabled, description } }): Row => ({
      label: name,
      description: `${on} · ${enabled === false ? "off" : (action ?? run)}`,
      tooltip: [description, run, path].filter(Boolean).join("\n"),
      icon: run ? "terminal" : "law",
      tone: enabled === false ? "muted" : undefined,
      open: () => kit.openFile(path),
    }),
  );
  const problems = await workspace.problems(HOOKS);
  const rows = group("Hooks", "zap", [...kit.problemRows(problems), ...hooks], problems.length + hooks.length);
  return { ...rows, verbs: { add: () => kit.perform("hooks", "new") } };
}

function group(label: string, icon: string, children: Row[], count = children.length): Row {
  // The id changes when the group gets rows. Otherwise VS Code would keep it collapsed.
  return {
    id: `${label} ${children.length > 0}`,
    label,
    icon,
    description: String(count || "none"),
    children,
    expanded: true,
  };
}

export function tasksView(ui: EditorUi, kit: EditorKit): ReturnType<EditorKit["tree"]> {
  return kit.tree(async (workspace) => {
    const tasks = await workspace.find(TASKS);
    const rows = [...(tasks ? await taskRows(ui, kit, tasks) : []), await hookRows(workspace, kit)];
    const { length } = await workspace.trust.pending();
    const trust: Row = {
      label: "Review and trust this folder…",
      description: `${kit.count(length, "item")} waiting for your approval`,
      icon: "workspace-untrusted",
      tone: "warning",
      open: () => kit.perform("trust"),
    };
    const off = Object.entries(SWITCHES).flatMap(([key, title]) =>
      workspace.settings.get(key) === false ? title : [],
    );
    return {
      rows: length ? [trust, ...rows] : rows,
      message: off.length ? `Turned off in the settings: ${off.join(", ")}.` : undefined,
    };
  });
}
