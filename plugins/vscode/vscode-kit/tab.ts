import { Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { EditorUi } from "#kernel/contracts/editor";
import type { Tab, TabOptions } from "#kernel/contracts/editor-kit";

export class PageTab<ToPage, FromPage> implements Tab<ToPage> {
  private panel: WebviewPanel | undefined;

  constructor(
    private readonly ui: EditorUi,
    private readonly extension: Uri,
    private readonly options: TabOptions<FromPage>,
  ) {}

  get visible(): boolean {
    return this.panel?.visible ?? false;
  }

  show(where?: "beside"): void {
    const { view, plugin, title } = this.options;
    const preserveFocus = where === "beside";
    const viewColumn =
      preserveFocus && window.tabGroups.activeTabGroup.tabs.length ? ViewColumn.Beside : ViewColumn.Active;
    // It may be behind the tab that has the focus, so "beside" moves it.
    if (this.panel) return this.panel.reveal(preserveFocus ? viewColumn : undefined, preserveFocus);
    this.page(window.createWebviewPanel(`sleepycode.${view ?? plugin}`, title, { viewColumn, preserveFocus }));
  }

  page(panel: WebviewPanel): void {
    const { ui, options } = this;
    // VS Code restores a tab only once it is seen, and another may have been opened by then.
    this.panel?.dispose();
    this.panel = panel;
    panel.iconPath = Uri.joinPath(this.extension, "plugins/vscode/ui-vscode/media/icon.png");
    panel.webview.onDidReceiveMessage(async (message: FromPage) => {
      try {
        await options.onMessage(message);
      } catch (error) {
        ui.report(error);
      }
    });
    panel.onDidChangeViewState(() => panel.visible || options.onHide?.());
    panel.onDidDispose(() => {
      this.panel = undefined;
      options.onHide?.();
    });
    ui.loadPage(panel.webview, options.plugin);
  }

  post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
