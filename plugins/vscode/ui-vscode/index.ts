import { join } from "node:path";
import { commands, type Disposable, type ExtensionContext, type WebviewPanel, type WebviewView, window } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, EDITOR_VIEWS, type EditorUi } from "#kernel/contracts/editor";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { PAGE_LIST } from "#kernel/contracts/pages";
import { editorId } from "./ids.ts";
import { Documents } from "./window/documents.ts";
import { editorUi } from "./window/editor-ui.ts";
import { EditorWindow } from "./window/editor-window.ts";
import type { PageTabs } from "./window/page-tabs.ts";
import { registerView } from "./window/views.ts";

/** Registers with VS Code the commands and views that the plugins' manifests declare. */
@injectable()
class Workbench {
  readonly ui: EditorUi;
  private readonly documents: Documents;
  private tabs: Promise<PageTabs> | undefined;
  private readonly registrations: Disposable[] = [];

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EXTENSION_CONTEXT) { storageUri, globalStorageUri }: ExtensionContext,
    @inject(EditorWindow) readonly editorWindow: EditorWindow,
  ) {
    this.documents = new Documents(join((storageUri ?? globalStorageUri).fsPath, "reports"));
    this.ui = editorUi(editorWindow, this.documents, () => this.pageTabs());
  }

  async start(): Promise<void> {
    await this.registerCommands();
    await this.registerViews();
    // Not awaited: these plugins may require this one.
    for (const startup of await this.host.contributions(EDITOR_STARTUP))
      startup
        .load()
        .then((start) => start())
        .catch(this.editorWindow.notifications.report);
  }

  pageTabs(): Promise<PageTabs> {
    return (this.tabs ??= import("./window/page-tabs.ts").then(
      ({ PageTabs }) => new PageTabs(this.host, this.ui, this.editorWindow),
    ));
  }

  async dispose(): Promise<void> {
    (await this.tabs)?.dispose();
    for (const registration of this.registrations) registration.dispose();
    await this.editorWindow.dispose();
  }

  private async registerCommands(): Promise<void> {
    const actions = await this.host.contributions(EDITOR_ACTIONS);
    for (const action of actions) {
      const { page } = action.data;
      this.register(action.name, async (...args) =>
        page ? this.ui.openPage(page.split("/")) : (await action.load())(...args),
      );
    }
    for (const { name, surfaces } of this.declared(COMMAND_LIST)) {
      if (!Array.isArray(surfaces) || !surfaces.includes("palette") || actions.some((action) => action.name === name))
        continue;
      const page = actions.find(({ data }) => data.replaces === name)?.data.page;
      this.register(name, () => (page ? this.ui.openPage(page.split("/")) : this.ui.runCommand(name.split(" "))));
    }
  }

  /** Also those of disabled plugins, because VS Code's lists are fixed when the extension is built. */
  private declared(point: string): { name: string; [key: string]: unknown }[] {
    return this.host
      .plugins()
      .flatMap(({ manifest, source }) => (source === "built-in" && manifest?.contributes?.[point]) || []);
  }

  private register(name: string, action: (...args: unknown[]) => Promise<unknown>): void {
    const { notifications, changes } = this.editorWindow;
    const run = (...args: unknown[]): Promise<unknown> =>
      action(...args)
        .catch(notifications.report)
        .finally(() => changes.tell());
    this.registrations.push(commands.registerCommand(editorId(name), run));
  }

  private async registerViews(): Promise<void> {
    const views = (await this.host.contributions(EDITOR_VIEWS)).filter(({ source }) => source === "built-in");
    for (const view of views)
      if (view.data.type !== "text") this.registrations.push(registerView(view, this.editorWindow));
    for (const { name } of this.declared(PAGE_LIST)) {
      const deserializeWebviewPanel = async (panel: WebviewPanel): Promise<void> =>
        (await this.pageTabs()).open([name], panel);
      this.registrations.push(window.registerWebviewPanelSerializer(editorId(name), { deserializeWebviewPanel }));
    }
    this.registrations.push(this.documents.register(views.filter(({ data }) => data.type === "text")));
  }
}

export async function activate(context: PluginContext): Promise<void> {
  const workbench = context.create(Workbench);
  const { editorWindow } = workbench;
  context.onDispose(() => workbench.dispose());
  context.provide(EDITOR_UI, workbench.ui);
  context.bind(EDITOR_VIEWS, "chat", { page: (view) => editorWindow.fillSidebar(view as WebviewView) });
  context.bind(EDITOR_VIEWS, "pages", { tree: async () => (await workbench.pageTabs()).list() });
  for (const { name } of context.manifest.contributes?.[EDITOR_ACTIONS] ?? []) {
    context.bind(EDITOR_ACTIONS, name, async (...args) =>
      (await import("./window/editor-actions.ts")).editorActionsOf(editorWindow, workbench.ui)[name]?.(...args),
    );
  }
  await workbench.start();
}
