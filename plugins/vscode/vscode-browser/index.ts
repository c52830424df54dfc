import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Tab } from "#kernel/contracts/editor-kit";
import { SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { Session } from "#kernel/contracts/sessions";
import type { Undo } from "#kernel/contracts/tokens";

@injectable()
class BrowserPreview {
  private tab: Promise<Tab<never>> | undefined;

  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  async show(): Promise<void> {
    (await this.loadTab()).show();
  }

  /** Opens the tab once per run, so that it stays closed if the user closes it. It waits while it would be in their way. */
  showWhenBrowsing(): Undo {
    const shownFor = new Set<string>();
    const offer = async (session: Session): Promise<void> => {
      const threadId = session.thread.id;
      // The preview shows the browser of this window's own workspace, which no other process or checkout uses.
      if (session.state().elsewhere || (await this.ui.workspace(session)) !== (await this.ui.workspace())) return;
      const tab = await this.loadTab();
      if (!(tab.visible || (await this.ui.mayOpenTab())) || shownFor.has(threadId)) return;
      shownFor.add(threadId);
      if (!tab.visible) tab.show("beside");
    };
    return this.ui.onThreadEvent(({ session, event }) => {
      if (event.type === "run-end") shownFor.delete(session.thread.id);
      if (event.type === "tool-start" && event.tool.startsWith("browser_"))
        offer(session).catch((error: unknown) => this.ui.report(error));
    });
  }

  async dispose(): Promise<void> {
    (await this.tab?.catch(() => undefined))?.dispose();
  }

  private loadTab(): Promise<Tab<never>> {
    return (this.tab ??= import("./preview.ts").then(async ({ previewTab }) =>
      previewTab(this.ui, await this.scope.get(EDITOR_KIT)),
    ));
  }
}

export function activate(context: PluginContext): void {
  const preview = context.create(BrowserPreview);
  context.onDispose(() => preview.dispose());
  context.bind(EDITOR_ACTIONS, "browserPreview", () => preview.show());
  context.bind(EDITOR_STARTUP, "browser", () => context.onDispose(preview.showWhenBrowsing()));
}
