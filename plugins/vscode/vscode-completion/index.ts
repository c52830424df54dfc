import { type Disposable, window } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import type { Undo } from "#kernel/contracts/tokens";

const NOTE_MS = 4000;

/** Registers the ghost text while the autocompleteEnabled setting is on. */
@injectable()
class InlineCompletions {
  private ghostText: Promise<Disposable> | undefined;
  private stopListening: Undo | undefined;

  constructor(@inject(EDITOR_UI) private readonly ui: EditorUi) {}

  start(): Promise<void> {
    this.stopListening = this.ui.onChange(() => void this.update().catch((error: unknown) => this.ui.report(error)));
    return this.update();
  }

  async toggle(): Promise<void> {
    const workspace = await this.ui.workspace();
    const wanted = !workspace.settings.get("autocompleteEnabled");
    await workspace.saveSetting("autocompleteEnabled", wanted, "user");
    window.setStatusBarMessage(`SleepyCode's inline completions are ${wanted ? "on" : "off"}`, NOTE_MS);
  }

  dispose(): Promise<void> {
    this.stopListening?.();
    return this.turnOff();
  }

  private async update(): Promise<void> {
    // A window with no folder, or in Restricted Mode, has no workspace.
    const workspace = await this.ui.workspace().catch(() => undefined);
    if (!workspace?.settings.get("autocompleteEnabled")) return this.turnOff();
    await (this.ghostText ??= import("./ghost-text.ts").then(({ GhostText }) => new GhostText(this.ui)));
  }

  private async turnOff(): Promise<void> {
    const stopping = this.ghostText;
    this.ghostText = undefined;
    (await stopping)?.dispose();
  }
}

export function activate(context: PluginContext): void {
  const completions = context.create(InlineCompletions);
  context.onDispose(() => completions.dispose());
  context.bind(EDITOR_STARTUP, "completion", () => completions.start());
  context.bind(EDITOR_ACTIONS, "toggleCompletions", () => completions.toggle());
}
