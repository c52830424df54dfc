import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Row } from "#kernel/contracts/editor-kit";
import { TASKS, type TaskStatus } from "#kernel/contracts/tasks";

const ICONS: Partial<Record<TaskStatus, Pick<Row, "icon" | "tone">>> = {
  done: { icon: "pass", tone: "good" },
  failed: { icon: "error", tone: "error" },
  waiting: { icon: "bell-dot", tone: "warning" },
};

/** One row for each run that needs the user. The Tasks page shows the rest. */
export function inboxView(ui: EditorUi, kit: EditorKit): ReturnType<EditorKit["tree"]> {
  return kit.tree(async (workspace) => {
    const runs = (await (await workspace.find(TASKS))?.inbox()) ?? [];
    const rows = runs.map(({ id, name, status, files, startedAt }): Row => ({
      id,
      label: name,
      description: [status, files?.length && kit.count(files.length, "file"), kit.when(startedAt)]
        .filter(Boolean)
        .join(" · "),
      ...(ICONS[status] ?? { icon: "debug-pause", tone: "warning" }),
      open: () => ui.openPage(["tasks", "inbox", id]),
    }));
    return { rows, message: rows.length ? undefined : "No scheduled run is waiting for you." };
  });
}
