import "@vscode/codicons/dist/codicon.css";
import "./phone.css";
import { signal } from "@preact/signals";
import { render, type VNode } from "preact";
import { ignoreSecondClicks } from "#ui/chat/double-click.ts";
import { startChatHost } from "./chat-host.ts";
import { token } from "./pairing.ts";
import { RunList } from "./run-list.tsx";
import { TaskScreen } from "./task-screen.tsx";
import { ThreadScreen } from "./thread-screen.tsx";
import { Unpaired } from "./unpaired.tsx";

const route = signal(location.hash);

function App(): VNode {
  const [, tab, id] = /^#\/(runs|inbox)(?:\/([\w-]+))?/.exec(route.value) ?? [];
  if (!token.value) return <Unpaired />;
  if (!id) return <RunList tab={tab === "inbox" ? tab : "runs"} />;
  return tab === "inbox" ? <TaskScreen key={id} id={id} /> : <ThreadScreen key={id} id={id} />;
}

addEventListener("hashchange", () => (route.value = location.hash));
ignoreSecondClicks();
startChatHost();
render(<App />, document.body);
