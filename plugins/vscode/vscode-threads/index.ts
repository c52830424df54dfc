import { commands, Uri, window } from "vscode";
import { type PluginContext, SleepyError } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, EDITOR_VIEWS, type TreeNode } from "#kernel/contracts/editor";
import { THREADS, type Threads, type ThreadSummary } from "#kernel/contracts/threads";
import { listTree, searchTree } from "./tree.ts";

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  const threads = async (): Promise<Threads> => (await ui.workspace()).get(THREADS);
  const action = (name: string, run: (node: TreeNode) => unknown): void =>
    context.bind(EDITOR_ACTIONS, `threadsView.${name}`, (node) => run(node as TreeNode));
  const command = (...words: string[]): Promise<unknown> => ui.runCommand(["threads", ...words], { quiet: true });
  const show = (): Thenable<unknown> => commands.executeCommand("sleepycode.threads.focus");

  let search: { query: string; found: ThreadSummary[] } | undefined;
  const searchFor = async (query: string): Promise<void> => {
    search = query ? { query, found: await (await threads()).search(query) } : undefined;
    await commands.executeCommand("setContext", "sleepycode.searchingThreads", search !== undefined);
    await show();
  };
  context.bind(EDITOR_VIEWS, "threads", {
    tree: async () => (search ? searchTree(await threads(), search.query, search.found) : listTree(await threads())),
  });

  action("show", show);
  action("clearSearch", () => searchFor(""));
  action("search", async () => {
    const query = await window.showInputBox({ prompt: "Words in a thread's name or messages", value: search?.query });
    if (query !== undefined) await searchFor(query.trim());
  });
  action("open", ({ id }) => ui.showThread(id));
  action("openInTab", ({ id }) => ui.showThread(id, "tab"));
  for (const verb of ["pin", "unpin", "archive", "restore", "fork", "delete"])
    action(verb, ({ id }) => command(verb, id));
  action("stop", async ({ id }) => {
    const session = await ui.sessionOf(id);
    const elsewhere = !session.state().running && session.thread.writtenBy();
    if (elsewhere)
      throw new SleepyError({
        code: "thread.busy",
        problem: `This thread runs in ${elsewhere}.`,
        next: "Stop it there.",
      });
    await session.send({ kind: "cancel" });
  });
  action("rename", async ({ id, label }) => {
    const name = await window.showInputBox({ prompt: "The thread's name", value: label });
    if (name !== undefined) await command("rename", id, name);
  });
  action("export", async ({ id }) => {
    const defaultUri = Uri.joinPath(Uri.file((await ui.workspace()).root), `thread-${id}.md`);
    const target = await window.showSaveDialog({ defaultUri, filters: { Markdown: ["md"], JSON: ["json"] } });
    if (!target) return;
    await command("export", id, "--output", target.fsPath);
    await commands.executeCommand("vscode.open", target);
  });
}
