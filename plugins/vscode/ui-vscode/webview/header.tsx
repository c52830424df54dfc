import type { VNode } from "preact";
import { post } from "#ui/chat/bridge.ts";
import { folderInfo, threadName } from "#ui/chat/store.ts";
import { Icon } from "#ui/icon.tsx";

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

/** Says where the thread's files are, if they are not the ones that the window has open. */
export function AwayLine(): VNode | null {
  const { away, root } = folderInfo.value ?? {};
  if (!away) return null;
  return (
    <p class="away line muted" title={root}>
      <Icon name={away.isCheckout ? "git-branch" : "folder"} />
      <span class="clipped">In {away.name}</span>
      {away.isCheckout && (
        <button class="link" onClick={() => post({ type: "editorAction", name: "worktreesView.show" })}>
          Review…
        </button>
      )}
    </p>
  );
}
