import "@vscode/codicons/dist/codicon.css";
import "#ui/chat/chat.css";
import { render } from "preact";
import type { ToPage } from "#kernel/contracts/chat";
import { post } from "#ui/chat/bridge.ts";
import { ignoreSecondClicks } from "#ui/chat/double-click.ts";
import { FileLink } from "#ui/chat/links.tsx";
import { focusComposer, receive } from "#ui/chat/store.ts";
import { TextActions } from "#ui/text-actions.ts";
import { App } from "./app.tsx";
import { CodeButtons } from "./code-buttons.tsx";

// VS Code gives a chat's tab the focus whenever the palette closes, so the focus alone does not show that it is in use.
let isInUse = false;
function noteUse(): void {
  if (!isInUse) post({ type: "focused", focused: true, inUse: true });
  isInUse = true;
}
for (const type of ["keydown", "pointerdown"]) addEventListener(type, noteUse, { capture: true });
addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.type === "focus") post({ type: "focused", focused: document.hasFocus(), inUse: true });
  receive(data);
});
addEventListener("blur", () => {
  isInUse = false;
  post({ type: "focused", focused: false });
});
addEventListener("focus", () => {
  post({ type: "focused", focused: true });
  if (document.activeElement === document.body) focusComposer();
});
ignoreSecondClicks();
// The page passes keys on to VS Code, where a held Ctrl+Alt+Y would accept one request after another.
addEventListener(
  "keydown",
  (event) => event.repeat && event.altKey && (event.ctrlKey || event.metaKey) && event.stopPropagation(),
  {
    capture: true,
  },
);
render(
  <TextActions.Provider value={{ FileLink, CodeButtons }}>
    <App />
  </TextActions.Provider>,
  document.body,
);
post({ type: "ready" });
post({ type: "focused", focused: document.hasFocus(), inUse: document.hasFocus() });
