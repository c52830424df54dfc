import { basename, dirname, join, relative } from "node:path";
import { commands, Uri, window, workspace as editor } from "vscode";
import { folderKey, holds, inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS, type EditorUi, type Tree } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";
import { THREADS } from "#kernel/contracts/threads";
import { WORKTREES, type WorktreeStatus } from "#kernel/contracts/worktrees";

const LISTED_FILES = 100;
const titleOf = (name: string): string => `Merge "${name}"`;

@injectable()
class WorktreesView {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree((workspace) => this.rows(workspace)).tree();
  }

  show(): Promise<void> {
    return this.kit.reveal("worktrees");
  }

  async create(): Promise<void> {
    const name = await window.showInputBox({ prompt: "Enter the worktree's name" });
    if (name && (await this.ui.runCommand(["worktrees", "new", name], { quiet: true }))) await this.show();
  }

  private async rows(workspace: Workspace): Promise<Rows> {
    const worktrees = await workspace.get(WORKTREES);
    if (!(await worktrees.available()))
      return {
        rows: [],
        message:
          'To use worktrees, open a git repository with at least one commit, and turn on the "worktrees" setting.',
      };
    const logs = (await workspace.get(THREADS)).worktreeLogs().sort((a, b) => b.updatedAt - a.updatedAt);
    const threadIn = (folder: string): string | undefined =>
      logs.find(({ path }) => basename(dirname(path)) === folderKey(folder))?.id;
    const rows = (await worktrees.list()).map((worktree) => this.rowOf(worktree, threadIn(worktree.folder)));
    return {
      rows,
      message: rows.length
        ? undefined
        : "There are no worktrees yet. A worktree is a second checkout of the repository, on its own branch.",
    };
  }

  private rowOf(worktree: WorktreeStatus, thread: string | undefined): Row {
    const { name, branch, path, folder, ahead, unsaved } = worktree;
    const state = [
      ahead && `${this.kit.count(ahead, "commit")} to merge`,
      unsaved.length && this.kit.count(unsaved.length, "uncommitted file"),
    ];
    return {
      label: name,
      description: state.filter(Boolean).join(" · ") || "nothing to merge",
      tooltip: `${branch}\n${folder}`,
      icon: "git-branch",
      open: () => this.showDiff(worktree),
      verbs: {
        diff: state.some(Boolean) && (() => this.showDiff(worktree)),
        merge: state.some(Boolean) && (() => this.merge(worktree)),
        window: () => commands.executeCommand("vscode.openFolder", Uri.file(folder), { forceNewWindow: true }),
        terminal: () => window.createTerminal({ name, cwd: folder }).show(),
        remove: async () =>
          (await this.saveEditsIn(worktree)) &&
          (await this.kit.confirm(`Remove the worktree "${name}"?`, folder)) &&
          this.kit.perform("worktrees", "remove", name),
        discard: state.some(Boolean) && (() => this.kit.perform("worktrees", "remove", name, "--discard")),
      },
      children: [
        ...(thread ? [{ label: "Open its thread", icon: "comment", open: () => this.ui.showThread(thread) }] : []),
        ...unsaved
          .slice(0, LISTED_FILES)
          .map((file) => ({ label: file, icon: "diff-modified", open: () => this.kit.openFile(join(path, file)) })),
      ],
    };
  }

  private async showDiff({ name, path, folder }: WorktreeStatus): Promise<void> {
    const workspace = await this.ui.workspace();
    const preview = await (await workspace.get(WORKTREES)).preview?.(name);
    if (!preview) return this.ui.showText(`${name}.diff`, (await this.kit.read("worktrees", "diff", name)).text ?? "");
    const { files, more, refusal } = preview;
    if (files.length) await this.ui.showChanges(titleOf(name), join(workspace.root, relative(folder, path)), files);
    else await this.ui.closeChanges(titleOf(name));
    const notes = [
      refusal && `If you merge now, you will get this error: ${refusal.problem} ${refusal.next ?? ""}`,
      !refusal && !files.length && `A merge of ${name} would change no files.`,
      more && `The diff leaves out ${this.kit.count(more, "more file")}.`,
    ].filter(Boolean);
    if (notes.length) this.ui.notify(notes.join(" "));
  }

  /** Git sees only what is saved. Returns false if some text is still unsaved. */
  private async saveEditsIn({ name, path }: WorktreeStatus): Promise<boolean> {
    const root = Uri.file(path).fsPath;
    const edited = [...editor.textDocuments, ...editor.notebookDocuments].filter(
      ({ uri, isDirty }) => isDirty && uri.scheme === "file" && holds(root, uri.fsPath),
    );
    if (!edited.length) return true;
    const files = edited.map(({ uri }) => relative(root, uri.fsPath)).join("\n");
    if (!(await this.kit.confirm(`Save your edits in "${name}" first?`, files))) return false;
    return (await Promise.all(edited.map(async (document) => document.save()))).every(Boolean);
  }

  private async merge(worktree: WorktreeStatus): Promise<void> {
    if (!(await this.saveEditsIn(worktree))) return;
    const { name, unsaved } = await (await (await this.ui.workspace()).get(WORKTREES)).get(worktree.name);
    const prompt = `Enter a commit message for ${this.kit.count(unsaved.length, "uncommitted file")}`;
    const message = unsaved.length ? await window.showInputBox({ prompt }) : undefined;
    if (unsaved.length && !message) return;
    if (await this.kit.perform("worktrees", "merge", name, ...(message ? [`--message=${message}`] : [])))
      await this.ui.closeChanges(titleOf(name));
  }
}

export function activate(context: PluginContext): void {
  const view = context.create(WorktreesView);
  context.bind(EDITOR_VIEWS, "worktrees", view);
  context.bind(EDITOR_ACTIONS, "worktreesView.show", () => view.show());
  context.bind(EDITOR_ACTIONS, "worktreesView.new", () => view.create());
}
