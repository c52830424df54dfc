import "@vscode/codicons/dist/codicon.css";
import "./chat.css";
import { render } from "preact";
import type { ToPage } from "../protocol.ts";
import { App } from "./app.tsx";
import { post } from "./bridge.ts";
import { focusComposer, receive } from "./store.ts";

addEventListener("message", (event: MessageEvent<ToPage>) => receive(event.data));
addEventListener("blur", () => post({ type: "focused", focused: false }));
addEventListener("focus", () => {
  post({ type: "focused", focused: true });
  if (document.activeElement === document.body) focusComposer();
});
// The second click of a double click would run a command twice, approve the next request unseen, or hit Stop.
addEventListener(
  "click",
  (event) => {
    if (
      event.detail > 1 &&
      event.target instanceof Element &&
      event.target.closest(".actions button, .approval button, .controls > button, .queue button")
    )
      event.stopPropagation();
  },
  { capture: true },
);
// The page passes keys on to VS Code, where a held Ctrl+Alt+Y would accept one request after another.
addEventListener(
  "keydown",
  (event) => event.repeat && event.altKey && (event.ctrlKey || event.metaKey) && event.stopPropagation(),
  {
    capture: true,
  },
);
render(<App />, document.body);
post({ type: "ready" });
post({ type: "focused", focused: document.hasFocus() });
