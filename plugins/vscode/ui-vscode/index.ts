import { join } from "node:path";
import { commands, type Disposable, type ExtensionContext, type WebviewView } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, EDITOR_VIEWS, type EditorUi } from "#kernel/contracts/editor";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { editorId } from "./ids.ts";
import { Documents } from "./window/documents.ts";
import { editorUi } from "./window/editor-ui.ts";
import { EditorWindow } from "./window/editor-window.ts";
import { registerView } from "./window/views.ts";

/** Registers with VS Code the commands and views that the plugins' manifests declare. */
@injectable()
class Workbench {
  readonly ui: EditorUi;
  private readonly documents: Documents;
  private readonly registrations: Disposable[] = [];

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EXTENSION_CONTEXT) { storageUri, globalStorageUri }: ExtensionContext,
    @inject(EditorWindow) readonly editorWindow: EditorWindow,
  ) {
    this.documents = new Documents(join((storageUri ?? globalStorageUri).fsPath, "reports"));
    this.ui = editorUi(editorWindow, this.documents);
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

  async dispose(): Promise<void> {
    for (const registration of this.registrations) registration.dispose();
    await this.editorWindow.dispose();
  }

  private async registerCommands(): Promise<void> {
    const actions = await this.host.contributions(EDITOR_ACTIONS);
    for (const action of actions) this.register(action.name, async (...args) => (await action.load())(...args));
    const declared = this.host
      .plugins()
      .flatMap(({ manifest, source }) => (source === "built-in" && manifest?.contributes?.[COMMAND_LIST]) || []);
    for (const { name, surfaces } of declared)
      if (Array.isArray(surfaces) && surfaces.includes("palette") && !actions.some((action) => action.name === name))
        this.register(name, () => this.ui.runCommand(name.split(" ")));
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
    this.registrations.push(this.documents.register(views.filter(({ data }) => data.type === "text")));
  }
}

export async function activate(context: PluginContext): Promise<void> {
  const workbench = context.create(Workbench);
  const { editorWindow } = workbench;
  context.onDispose(() => workbench.dispose());
  context.provide(EDITOR_UI, workbench.ui);
  context.bind(EDITOR_VIEWS, "chat", { page: (view) => editorWindow.fillSidebar(view as WebviewView) });
  for (const { name } of context.manifest.contributes?.[EDITOR_ACTIONS] ?? []) {
    context.bind(EDITOR_ACTIONS, name, async (...args) =>
      (await import("./window/editor-actions.ts")).editorActionsOf(editorWindow)[name]?.(...args),
    );
  }
  await workbench.start();
}
