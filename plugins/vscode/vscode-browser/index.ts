import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Tab } from "#kernel/contracts/editor-kit";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { Undo } from "#kernel/contracts/tokens";

@injectable()
class BrowserPreview {
  private tab: Promise<Tab<never>> | undefined;

  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  async show(where?: "beside"): Promise<void> {
    this.tab ??= import("./preview.ts").then(async ({ previewTab }) =>
      previewTab(this.ui, await this.scope.get(EDITOR_KIT)),
    );
    (await this.tab).show(where);
  }

  /** Opens the tab once per run, so that it stays closed if the user closes it. */
  showWhenBrowsing(): Undo {
    const browsing = new Set<string>();
    return this.ui.onThreadEvent(({ session: { thread }, event }) => {
      if (event.type === "run-end") browsing.delete(thread.id);
      if (event.type !== "tool-start" || !event.tool.startsWith("browser_") || browsing.has(thread.id)) return;
      browsing.add(thread.id);
      this.show("beside").catch((error: unknown) => this.ui.report(error));
    });
  }

  async dispose(): Promise<void> {
    (await this.tab?.catch(() => undefined))?.dispose();
  }
}

export function activate(context: PluginContext): void {
  const preview = context.create(BrowserPreview);
  context.onDispose(() => preview.dispose());
  context.bind(EDITOR_ACTIONS, "browserPreview", () => preview.show());
  context.bind(EDITOR_STARTUP, "browser", () => context.onDispose(preview.showWhenBrowsing()));
}
