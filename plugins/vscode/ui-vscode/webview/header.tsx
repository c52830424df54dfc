import type { VNode } from "preact";
import { threadName } from "#ui/chat/store.ts";

/** VS Code's own title bar has no room for the name at the sidebar's default width. */
export function Header(): VNode {
  const name = threadName.value;
  if (!name) return <h1 class="unseen">SleepyCode chat</h1>;
  return (
    <h1 class="thread-name clipped" title={name}>
      {name}
    </h1>
  );
}
