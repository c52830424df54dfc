import { commands, Uri, window } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import {
  EDITOR_ACTIONS,
  EDITOR_UI,
  EDITOR_VIEWS,
  type EditorUi,
  type Tree,
  type TreeNode,
} from "#kernel/contracts/editor";
import { THREADS, type Threads, type ThreadSummary } from "#kernel/contracts/threads";
import { listTree, searchTree } from "./tree.ts";

@injectable()
class ThreadsView {
  private search: { query: string; found: ThreadSummary[] } | undefined;

  constructor(@inject(EDITOR_UI) private readonly ui: EditorUi) {}

  async tree(): Promise<Tree> {
    const [threads, { search }] = [await this.threads(), this];
    return search ? searchTree(threads, search.query, search.found) : listTree(threads);
  }

  async show(): Promise<void> {
    await commands.executeCommand("sleepycode.threads.focus");
  }

  async askAndSearch(): Promise<void> {
    const prompt = "Words in a thread's name or messages";
    const query = await window.showInputBox({ prompt, value: this.search?.query });
    if (query !== undefined) await this.searchFor(query.trim());
  }

  async searchFor(query: string): Promise<void> {
    this.search = query ? { query, found: await (await this.threads()).search(query) } : undefined;
    await commands.executeCommand("setContext", "sleepycode.searchingThreads", this.search !== undefined);
    await this.show();
  }

  open(id: string, where?: "tab"): Promise<void> {
    return this.ui.showThread(id, where);
  }

  run(subcommand: string, ...args: string[]): Promise<unknown> {
    return this.ui.runCommand(["threads", subcommand, ...args], { quiet: true });
  }

  /** The fork opens where a click on a thread does, whichever chat was used last. */
  async fork(id: string): Promise<void> {
    const { switchTo } = await this.ui.callCommand(["threads fork", id]);
    if (switchTo) await this.open(switchTo.thread.id);
  }

  async stop(id: string): Promise<void> {
    await (await this.ui.sessionOf(id)).send({ kind: "cancel" });
  }

  async rename({ id, label }: TreeNode): Promise<void> {
    const name = await window.showInputBox({ prompt: "Enter the thread's name", value: label });
    if (name !== undefined) await this.run("rename", id, name);
  }

  async export(id: string): Promise<void> {
    const defaultUri = Uri.joinPath(Uri.file((await this.ui.workspace()).root), `thread-${id}.md`);
    const target = await window.showSaveDialog({ defaultUri, filters: { Markdown: ["md"], JSON: ["json"] } });
    if (!target) return;
    await this.run("export", id, "--output", target.fsPath);
    await commands.executeCommand("vscode.open", target);
  }

  private async threads(): Promise<Threads> {
    return (await this.ui.workspace()).get(THREADS);
  }
}

export function activate(context: PluginContext): void {
  const view = context.create(ThreadsView);
  const action = (name: string, run: (node: TreeNode) => unknown): void =>
    context.bind(EDITOR_ACTIONS, `threadsView.${name}`, (node) => run(node as TreeNode));
  context.bind(EDITOR_VIEWS, "threads", view);
  action("show", () => view.show());
  action("search", () => view.askAndSearch());
  action("clearSearch", () => view.searchFor(""));
  action("open", ({ id }) => view.open(id));
  action("openInTab", ({ id }) => view.open(id, "tab"));
  action("fork", ({ id }) => view.fork(id));
  action("stop", ({ id }) => view.stop(id));
  action("rename", (node) => view.rename(node));
  action("export", ({ id }) => view.export(id));
  for (const subcommand of ["pin", "unpin", "archive", "restore", "delete"])
    action(subcommand, ({ id }) => view.run(subcommand, id));
}
