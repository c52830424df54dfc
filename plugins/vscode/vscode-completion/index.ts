import { ConfigurationTarget, type Disposable, window, workspace as editor } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI } from "#kernel/contracts/editor";

const NOTE_MS = 4000;

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  let ghostText: Promise<Disposable> | undefined;
  const stop = async (): Promise<void> => {
    const stopping = ghostText;
    ghostText = undefined;
    (await stopping)?.dispose();
  };
  const follow = async (): Promise<void> => {
    // A window with no folder, or in Restricted Mode, has no workspace.
    const workspace = await ui.workspace().catch(() => undefined);
    if (!workspace?.settings.get("autocompleteEnabled")) return stop();
    await (ghostText ??= import("./ghost-text.ts").then(({ GhostText }) => new GhostText(ui)));
  };
  context.onDispose(stop);
  context.bind(EDITOR_STARTUP, "completion", () => {
    context.onDispose(ui.onChange(() => void follow().catch((error: unknown) => ui.report(error))));
    return follow();
  });
  context.bind(EDITOR_ACTIONS, "toggleCompletions", async () => {
    const workspace = await ui.workspace();
    const wanted = !workspace.settings.get("autocompleteEnabled");
    // Both, because VS Code's value may be `wanted` already and then nothing is written through.
    await workspace.saveSetting("autocompleteEnabled", wanted, "user");
    await editor.getConfiguration("sleepycode").update("autocompleteEnabled", wanted, ConfigurationTarget.Global);
    window.setStatusBarMessage(`SleepyCode's inline completions are ${wanted ? "on" : "off"}`, NOTE_MS);
  });
}
