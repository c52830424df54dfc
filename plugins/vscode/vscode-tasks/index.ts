import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit } from "#kernel/contracts/editor-kit";
import { serveTasks } from "./serve.ts";

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  // Not required, so that a window starts without the views' code.
  const kit = (): Promise<EditorKit> => context.scope.get(EDITOR_KIT);
  context.bind(EDITOR_STARTUP, "tasks", () => context.onDispose(serveTasks(ui, kit)));
  context.bind(EDITOR_VIEWS, "tasks", {
    tree: async () => (await import("./view.ts")).tasksView(ui, await kit()).tree(),
  });
  context.bind(EDITOR_VIEWS, "taskRun", {
    text: (name) => ({ read: async () => (await import("./runs.ts")).runText(name, ui, await kit()) }),
  });
  context.bind(EDITOR_ACTIONS, "tasksView.show", async () => (await kit()).reveal("tasks"));
  for (const verb of ["new", "enable", "disable"])
    context.bind(EDITOR_ACTIONS, `tasksView.${verb}`, async () => (await kit()).perform("tasks", verb));
}
