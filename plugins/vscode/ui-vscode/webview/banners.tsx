import type { VNode } from "preact";
import { SYNC_COMMAND } from "#kernel/contracts/team-plugins";
import { ActionButtons } from "#ui/chat/action-buttons.tsx";
import { post } from "#ui/chat/bridge.ts";
import { FileLink } from "#ui/chat/links.tsx";
import { focusComposer, folderInfo } from "#ui/chat/store.ts";
import { Icon, IconButton } from "#ui/icon.tsx";

function KeepRunningQuestion(): VNode {
  const answer = (keeps?: boolean) => (): void => {
    post({ type: "keepRunning", keeps });
    focusComposer();
  };
  return (
    <section class="keep-running" aria-label="Runs in the background">
      <div class="line">
        <p>Should runs continue in the background when you close or reload the window?</p>
        <IconButton icon="close" label="Close this question" onClick={answer()} />
      </div>
      <div class="actions">
        <button onClick={answer(true)}>Keep them running</button>
        <button onClick={answer(false)}>End them when I close it</button>
      </div>
    </section>
  );
}

export function Banners(): VNode {
  const { untrusted = [], missingPlugins = [], problems = [], asksToKeepRunning } = folderInfo.value ?? {};
  return (
    <div class="banners">
      {asksToKeepRunning && <KeepRunningQuestion />}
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
