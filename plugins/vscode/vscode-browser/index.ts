import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI } from "#kernel/contracts/editor";
import type { Tab } from "#kernel/contracts/editor-kit";

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  let opened: Promise<Tab<never>> | undefined;
  const tab = (): Promise<Tab<never>> =>
    (opened ??= import("./preview.ts").then(({ previewTab }) => previewTab(context)));
  context.bind(EDITOR_ACTIONS, "browserPreview", async () => (await tab()).show());

  // Once a run, so that a tab which the user has closed stays closed.
  const browsing = new Set<string>();
  const listen = (): void =>
    context.onDispose(
      ui.onThreadEvent(({ session: { thread }, event }) => {
        if (event.type === "run-end") browsing.delete(thread.id);
        if (event.type !== "tool-start" || !event.tool.startsWith("browser_") || browsing.has(thread.id)) return;
        browsing.add(thread.id);
        tab()
          .then((each) => each.show("beside"))
          .catch((error: unknown) => ui.report(error));
      }),
    );
  context.bind(EDITOR_STARTUP, "browser", listen);
}
