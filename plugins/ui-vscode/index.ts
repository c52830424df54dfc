import { commands, type ExtensionContext } from "vscode";
import type { PluginContext } from "#kernel/api";
import { COMMAND_LIST } from "#kernel/contracts/commands";
import { AGENT_SAVES, EDITOR_ACTIONS } from "#kernel/contracts/editor";
import { EDITOR_UI, EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { actionsOf } from "./actions.ts";
import { EditorWindow, report } from "./editor-window.ts";
import { editorId } from "./ids.ts";
import { handlePageMessage } from "./page-messages.ts";
import { runCommand } from "./run-command.ts";

export async function activate(context: PluginContext): Promise<void> {
  const host = context.get(HOST);
  const extension = context.get(EXTENSION_CONTEXT) as ExtensionContext;
  const editorWindow = new EditorWindow(host, extension, context.get(AGENT_SAVES));
  context.onDispose(() => editorWindow.dispose());
  editorWindow.view.messages.add((message) => void handlePageMessage(editorWindow, message).catch(report));
  for (const [name, action] of Object.entries(actionsOf(editorWindow, extension.extension.id)))
    context.bind(EDITOR_ACTIONS, name, action);

  const register = (name: string, action: (...args: unknown[]) => Promise<unknown>): void => {
    const command = commands.registerCommand(editorId(name), (...args: unknown[]) => action(...args).catch(report));
    context.onDispose(() => command.dispose());
  };
  for (const action of await host.contributions(EDITOR_ACTIONS))
    register(action.name, async (...args) => (await action.load())(...args));
  const declared = host
    .plugins()
    .flatMap(({ manifest, source }) => (source === "built-in" && manifest?.contributes?.[COMMAND_LIST]) || []);
  for (const { name, surfaces } of declared)
    if (Array.isArray(surfaces) && surfaces.includes("palette"))
      register(name, async () => runCommand(await editorWindow.chat(), name));
  context.provide(EDITOR_UI, editorWindow);
}
