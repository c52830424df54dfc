import { BROWSER_PREVIEW, type PreviewFrame } from "#kernel/contracts/browser";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit, Tab } from "#kernel/contracts/editor-kit";
import type { Undo } from "#kernel/contracts/tokens";

export interface ToPage {
  frame?: PreviewFrame;
}

/** The tab listens only while it is visible, because the browser takes no screenshots without a listener. */
export function previewTab(ui: EditorUi, kit: EditorKit): Tab<ToPage> {
  let stopListening: Undo | undefined;
  const tab = kit.tab<ToPage, "ready">({
    plugin: "vscode-browser",
    title: "Browser Preview",
    async onMessage() {
      const preview = await (await ui.workspace()).get(BROWSER_PREVIEW);
      stopListening?.();
      stopListening = tab.visible ? preview.onFrame((frame) => tab.post({ frame })) : undefined;
      tab.post({ frame: preview.latest() });
    },
    onHide: () => stopListening?.(),
  });
  return tab;
}
