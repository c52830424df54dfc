import type { PluginContext } from "#kernel/api";
import { BROWSER_PREVIEW, type PreviewFrame } from "#kernel/contracts/browser";
import { EDITOR_UI } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Tab } from "#kernel/contracts/editor-kit";
import type { Undo } from "#kernel/contracts/tokens";

export interface ToPage {
  frame?: PreviewFrame;
}

/** It listens only while it is seen, because no frame is taken while nobody listens. */
export async function previewTab(context: PluginContext): Promise<Tab<ToPage>> {
  const [ui, kit] = [context.get(EDITOR_UI), await context.scope.get(EDITOR_KIT)];
  let stopListening: Undo | undefined;
  const tab = kit.tab<ToPage, "ready">({
    plugin: context.manifest.id,
    title: "Browser Preview",
    async onMessage() {
      const preview = await (await ui.workspace()).get(BROWSER_PREVIEW);
      stopListening?.();
      stopListening = tab.visible ? preview.onFrame((frame) => tab.post({ frame })) : undefined;
      tab.post({ frame: preview.latest() });
    },
    onHide: () => stopListening?.(),
  });
  context.onDispose(() => tab.dispose());
  return tab;
}
