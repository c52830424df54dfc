import { basename } from "node:path";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_UI, EDITOR_VIEWS, type EditorUi, type Tree } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { type ListedRun, RUN_LIST, type RunList, type RunStatus } from "#kernel/contracts/run-list";
import type { Undo } from "#kernel/contracts/tokens";

const LOOKS: Record<RunStatus, Pick<Row, "icon" | "tone"> & { word: string }> = {
  running: { word: "running", icon: "sync~spin", tone: "busy" },
  waiting: { word: "waiting", icon: "bell-dot", tone: "warning" },
  review: { word: "ready for review", icon: "pass", tone: "good" },
  failed: { word: "failed", icon: "error", tone: "error" },
  unfinished: { word: "unfinished", icon: "debug-pause" },
};

@injectable()
class RunsView {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
    @inject(RUN_LIST) private readonly runs: RunList,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  watch(listener: () => void): Undo {
    return this.runs.watch(listener);
  }

  private async rows({ configRoot }: Workspace): Promise<Rows> {
    const rows = (await this.runs.list()).map((run) => this.rowOf(run, run.folder === configRoot));
    return { rows, message: rows.length ? undefined : "No run is working or waiting for you." };
  }

  private rowOf(run: ListedRun, isOwn: boolean): Row {
    const { id, name, folder, branch, worktree, status, step, where, startedAt, endedAt, cost, task } = run;
    const { word, ...look } = LOOKS[status];
    // A time of day stays true without a timer.
    const time = endedAt ? this.kit.when(endedAt) : `since ${this.kit.when(startedAt)}`;
    const facts = [time, cost && `$${cost.toFixed(2)}`, !isOwn && basename(folder), worktree]
      .filter(Boolean)
      .join(" · ");
    const join = (): Promise<void> =>
      task && isOwn && !where
        ? this.ui.openPage(["tasks", "inbox", task.run])
        : this.ui.showThread(id, isOwn && !task ? "sidebar" : "tab");
    // These stay until their work is merged or discarded.
    const hasWork = task || (worktree && status === "review");
    return {
      id,
      label: name,
      description: word,
      tooltip: [name, step, where && `In ${where}`, folder, branch].filter(Boolean).join("\n"),
      ...look,
      open: join,
      verbs: {
        stop: Boolean(where) && (async () => (await this.ui.sessionOf(id)).send({ kind: "cancel" })),
        dismiss: !where && !hasWork && (() => this.runs.dismiss(id)),
      },
      // The sidebar is too narrow for all of it on one line.
      children: [{ id: "step", label: facts, description: step, open: join }],
      expanded: true,
    };
  }
}

export function activate(context: PluginContext): void {
  context.bind(EDITOR_VIEWS, "runs", context.create(RunsView));
}
