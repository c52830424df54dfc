import { join } from "node:path";
import { commands, Uri, window } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Row } from "#kernel/contracts/editor-kit";
import { WORKTREES, type WorktreeStatus } from "#kernel/contracts/worktrees";

const LISTED_FILES = 100;

export function activate(context: PluginContext): void {
  const [ui, kit] = [context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  const merge = async ({ name, unsaved }: WorktreeStatus): Promise<unknown> => {
    if (!unsaved.length) return kit.perform("worktrees", "merge", name);
    const message = await window.showInputBox({
      prompt: `A commit message for ${kit.count(unsaved.length, "unsaved file")}`,
    });
    return message && kit.perform("worktrees", "merge", name, `--message=${message}`);
  };
  const rowOf = (worktree: WorktreeStatus): Row => {
    const { name, branch, path, folder, ahead, unsaved } = worktree;
    const state = [
      ahead && `${kit.count(ahead, "commit")} to merge`,
      unsaved.length && kit.count(unsaved.length, "unsaved file"),
    ];
    return {
      label: name,
      description: state.filter(Boolean).join(" · ") || "nothing to merge",
      tooltip: `${branch}\n${folder}`,
      icon: "git-branch",
      open: async () => kit.showText(`${name}.diff`, (await kit.read("worktrees", "diff", name)).text ?? ""),
      verbs: {
        merge: state.some(Boolean) && (() => merge(worktree)),
        window: () => commands.executeCommand("vscode.openFolder", Uri.file(folder), { forceNewWindow: true }),
        terminal: () => window.createTerminal({ name, cwd: folder }).show(),
        remove: async () =>
          (await kit.confirm(`Remove the worktree "${name}"?`, folder)) && kit.perform("worktrees", "remove", name),
      },
      children: unsaved
        .slice(0, LISTED_FILES)
        .map((file) => ({ label: file, icon: "diff-modified", open: () => kit.openFile(join(path, file)) })),
    };
  };
  const view = kit.tree(async (workspace) => {
    const worktrees = await workspace.get(WORKTREES);
    if (!(await worktrees.available()))
      return { rows: [], message: 'Worktrees need a git repository with a commit, and the setting "worktrees".' };
    const rows = (await worktrees.list()).map(rowOf);
    return {
      rows,
      message: rows.length ? undefined : "A worktree is a second checkout, on its own branch. There are none yet.",
    };
  });
  context.bind(EDITOR_VIEWS, "worktrees", view);
  context.bind(EDITOR_ACTIONS, "worktreesView.show", () => kit.reveal("worktrees"));
  context.bind(EDITOR_ACTIONS, "worktreesView.new", async () => {
    const name = await window.showInputBox({ prompt: "The worktree's name" });
    if (name && (await ui.runCommand(["worktrees", "new", name], { quiet: true }))) await kit.reveal("worktrees");
  });
}
