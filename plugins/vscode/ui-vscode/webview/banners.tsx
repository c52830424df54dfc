import type { VNode } from "preact";
import { SYNC_COMMAND } from "#kernel/contracts/team-plugins";
import { ActionButtons } from "#ui/chat/action-buttons.tsx";
import { post } from "#ui/chat/bridge.ts";
import { FileLink } from "#ui/chat/links.tsx";
import { folderInfo } from "#ui/chat/store.ts";
import { Icon } from "#ui/icon.tsx";

export function Banners(): VNode {
  const { untrusted = [], missingPlugins = [], problems = [] } = folderInfo.value ?? {};
  return (
    <div class="banners">
      {untrusted.length > 0 && (
        <details class="banner">
          <summary>
            <Icon name="shield" /> This folder has configuration that you have not trusted.{" "}
            <span class="hint">Show it</span>
          </summary>
          {untrusted.map((path) => (
            <p key={path}>
              <FileLink path={path}>{path}</FileLink>
            </p>
          ))}
          <button onClick={() => post({ type: "command", words: ["trust"] })}>Trust…</button>
        </details>
      )}
      {missingPlugins.length > 0 && (
        <details class="banner" open>
          <summary>
            <Icon name="extensions" /> This project lists plugins for you to install.
          </summary>
          <p>{missingPlugins.join(", ")}</p>
          <button onClick={() => post({ type: "command", words: SYNC_COMMAND })}>Review…</button>
        </details>
      )}
      {problems.length > 0 && (
        <details class="banner">
          <summary>
            <Icon name="warning" /> {problems.length} {problems.length > 1 ? "problems" : "problem"} in the
            configuration
          </summary>
          {problems.map(({ path, line, message }) => (
            <p key={path + message}>
              <FileLink path={path} line={line}>
                {path.split(/[\\/]/).slice(-2).join("/")}
                {line && `:${line}`}
              </FileLink>{" "}
              {message}
            </p>
          ))}
          <ActionButtons of={problems} />
        </details>
      )}
    </div>
  );
}
