import { inject, injectable, type PluginContext } from "#kernel/api";
import {
  EDITOR_ACTIONS,
  EDITOR_STARTUP,
  EDITOR_UI,
  EDITOR_VIEWS,
  type EditorUi,
  type Tree,
} from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit } from "#kernel/contracts/editor-kit";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";
import { serveTasks } from "./task-runner.ts";

/** Loads the view's code and the kit on first use, so that a window starts without them. */
@injectable()
class ScheduledTasks {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  serve(): Undo {
    return serveTasks(this.ui);
  }

  async tree(): Promise<Tree> {
    return (await import("./inbox.ts")).inboxView(this.ui, await this.kit()).tree();
  }

  async run(subcommand: string): Promise<void> {
    await (await this.kit()).perform("tasks", subcommand);
  }

  private kit(): Promise<EditorKit> {
    return this.scope.get(EDITOR_KIT);
  }
}

export function activate(context: PluginContext): void {
  const tasks = context.create(ScheduledTasks);
  context.bind(EDITOR_STARTUP, "tasks", () => context.onDispose(tasks.serve()));
  context.bind(EDITOR_VIEWS, "inbox", tasks);
  for (const subcommand of ["enable", "disable"])
    context.bind(EDITOR_ACTIONS, `tasksView.${subcommand}`, () => tasks.run(subcommand));
}
