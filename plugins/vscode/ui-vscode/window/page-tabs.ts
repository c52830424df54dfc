import { commands, Uri, ViewColumn, type WebviewPanel, window, workspace as editor } from "vscode";
import { SleepyError } from "#kernel/api";
import type { EditorUi, Tree } from "#kernel/contracts/editor";
import type { Host } from "#kernel/contracts/kernel";
import { type FromPage, PAGE_LIST, type PageClient, type PageConnection, PAGES } from "#kernel/contracts/pages";
import { loadPage } from "../chat/page.ts";
import { editorId } from "../ids.ts";
import { BLOCKERS } from "./blockers.ts";
import { ChangeTabs } from "./change-tabs.ts";
import type { EditorWindow } from "./editor-window.ts";
import { openFile } from "./editors.ts";

/** Shows each page in one editor tab, and gives it what it needs from VS Code. */
export class PageTabs {
  readonly changes = new ChangeTabs();
  /** By page. */
  private readonly kept: Record<string, PageClient["kept"]> = {};
  private readonly tabs = new Map<string, { panel: WebviewPanel; connection: PageConnection }>();

  constructor(
    private readonly host: Host,
    private readonly ui: EditorUi,
    private readonly editorWindow: EditorWindow,
  ) {}

  /** A row for each page, for the sidebar. */
  async list(): Promise<Tree> {
    const pages = await (await this.ui.workspace()).contributions(PAGE_LIST);
    const builtIn = pages.filter(({ source }) => source === "built-in");
    return {
      nodes: builtIn.map(({ name, data }) => ({ id: name, label: data.title, icon: data.icon, action: "openPage" })),
    };
  }

  /** `restored` is the tab that VS Code has brought back after a reload. */
  async open([name = "", ...route]: string[], restored?: WebviewPanel): Promise<void> {
    const pages = await this.host.get(PAGES);
    // VS Code restores a tab only once it is seen, and another may have been opened by then.
    if (restored) this.tabs.get(name)?.panel.dispose();
    let tab = this.tabs.get(name);
    if (tab) tab.panel.reveal();
    else {
      const { plugin, title } = this.declared(name);
      const panel =
        restored ??
        window.createWebviewPanel(editorId(name), title, ViewColumn.Active, {
          retainContextWhenHidden: true,
          enableFindWidget: true,
        });
      const connection = pages.connect(name, this.clientOf(panel, (this.kept[name] ??= {})));
      this.tabs.set(name, (tab = { panel, connection }));
      panel.iconPath = Uri.joinPath(this.editorWindow.assets, "../plugins/vscode/ui-vscode/media/icon.png");
      panel.webview.onDidReceiveMessage((message: FromPage) => connection.receive(message));
      panel.onDidChangeViewState(() => connection.refresh());
      panel.onDidDispose(() => {
        this.tabs.delete(name);
        connection.dispose();
      });
      loadPage(panel.webview, this.editorWindow.assets, plugin);
    }
    if (route.length) tab.connection.navigate(route);
  }

  dispose(): void {
    this.changes.dispose();
    for (const { connection } of this.tabs.values()) connection.dispose();
  }

  /** From the manifests, so that a page opens without a folder too, and says why it is empty. */
  private declared(name: string): { plugin: string; title: string } {
    for (const { id, source, manifest } of this.host.plugins()) {
      const page = source === "built-in" && manifest?.contributes?.[PAGE_LIST]?.find((each) => each.name === name);
      if (page) return { plugin: id, title: String(page.title) };
    }
    throw new SleepyError({ code: "usage.unknown-page", problem: `There is no page "${name}".` });
  }

  private clientOf(panel: WebviewPanel, kept: PageClient["kept"]): PageClient {
    const { ui, editorWindow } = this;
    let isOpen = true;
    panel.onDidDispose(() => (isOpen = false));
    return {
      ...ui,
      kept,
      post: (message) => isOpen && void panel.webview.postMessage(message),
      get visible() {
        return isOpen && panel.visible;
      },
      // A plugin that the chat needs may be disabled, and a page is where the user enables it.
      session: () => ui.session().catch(() => undefined),
      openFile: async (path, line) => openFile((await ui.workspace()).root, path, line),
      openUrl: (url) => ui.withDialogs((dialogs) => dialogs.openUrl(url)),
      isEditing: (path) =>
        editor.textDocuments.some(({ isDirty, uri }) => isDirty && uri.fsPath === Uri.file(path).fsPath),
      // Without a trusted folder every read fails, and only VS Code's own command helps.
      shownActions: (...sources) => {
        const label = editorWindow.blocker && BLOCKERS[editorWindow.blocker].label;
        return label ? [{ label, line: label, command: [], runnable: true }] : ui.shownActions(...sources);
      },
      runAction: async (action) =>
        editorWindow.blocker ? commands.executeCommand(BLOCKERS[editorWindow.blocker].command) : ui.runAction(action),
      refresh() {
        editorWindow.openFolder?.refreshChats();
        editorWindow.changes.tell();
      },
    };
  }
}
