import { join } from "node:path";
import { commands, type ExtensionContext, type WebviewView } from "vscode";
import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { AGENT_SAVES, EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { report } from "./dialogs.ts";
import { Documents } from "./documents.ts";
import { editorUi } from "./editor-ui.ts";
import { EditorWindow } from "./editor-window.ts";
import { editorId } from "./ids.ts";
import { registerView } from "./views.ts";

export async function activate(context: PluginContext): Promise<void> {
  const host = context.get(HOST);
  const extension = context.get(EXTENSION_CONTEXT) as ExtensionContext;
  const editorWindow = new EditorWindow(host, extension, context.get(AGENT_SAVES));
  const documents = new Documents(join((extension.storageUri ?? extension.globalStorageUri).fsPath, "reports"));
  const ui = editorUi(editorWindow, documents);
  context.onDispose(() => editorWindow.dispose());
  context.provide(EDITOR_UI, ui);
  context.bind(EDITOR_VIEWS, "chat", { page: (view) => editorWindow.fillSidebar(view as WebviewView) });
  for (const { name } of context.manifest.contributes?.[EDITOR_ACTIONS] ?? []) {
    context.bind(EDITOR_ACTIONS, name, async (...args) =>
      (await import("./actions.ts")).actionsOf(editorWindow)[name]?.(...args),
    );
  }

  const keep = (disposable: { dispose(): unknown }): void => context.onDispose(() => disposable.dispose());
  const register = (name: string, action: (...args: unknown[]) => Promise<unknown>): void => {
    const run = (...args: unknown[]): Promise<unknown> =>
      action(...args)
        .catch(report)
        .finally(() => editorWindow.changes.tell());
    keep(commands.registerCommand(editorId(name), run));
  };
  const actions = await host.contributions(EDITOR_ACTIONS);
  for (const action of actions) register(action.name, async (...args) => (await action.load())(...args));
  const declared = host
    .plugins()
    .flatMap(({ manifest, source }) => (source === "built-in" && manifest?.contributes?.[COMMAND_LIST]) || []);
  for (const { name, surfaces } of declared)
    if (Array.isArray(surfaces) && surfaces.includes("palette") && !actions.some((action) => action.name === name))
      register(name, () => ui.runCommand(name.split(" ")));
  const views = (await host.contributions(EDITOR_VIEWS)).filter(({ source }) => source === "built-in");
  for (const view of views) if (view.data.type !== "text") keep(registerView(view, editorWindow));
  keep(documents.register(views.filter(({ data }) => data.type === "text")));
  // Not awaited: these plugins may require this one.
  for (const startup of await host.contributions(EDITOR_STARTUP))
    startup
      .load()
      .then((start) => start())
      .catch(report);
}
