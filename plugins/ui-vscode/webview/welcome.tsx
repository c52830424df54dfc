import type { VNode } from "preact";
import type { Blocker } from "../protocol.ts";
import { post } from "./bridge.ts";
import { surroundings } from "./store.ts";

const BLOCKED: Record<Blocker, { title: string; text: string; action: string }> = {
  "no-folder": {
    title: "Open a folder",
    text: "SleepyCode reads, edits and tests the code in one folder.",
    action: "Open Folder",
  },
  restricted: {
    title: "Restricted Mode",
    text: "SleepyCode edits files and runs commands, so it is off until you trust this folder.",
    action: "Manage Workspace Trust",
  },
};

export function Blocked({ by }: { by: Blocker }): VNode {
  const { title, text, action } = BLOCKED[by];
  return (
    <main class="welcome">
      <h1>{title}</h1>
      <p>{text}</p>
      <button class="primary" onClick={() => post({ type: "unblock", by })}>
        {action}
      </button>
    </main>
  );
}

export function Welcome(): VNode | null {
  if (!surroundings.value) return null;
  if (surroundings.value.connected) {
    return (
      <div class="welcome">
        <h1>What shall we work on?</h1>
        <p>Describe a bug or a change. SleepyCode reads the code, edits it and runs the tests.</p>
        <p>
          Type <kbd>/</kbd> for commands.
        </p>
      </div>
    );
  }
  return (
    <div class="welcome">
      <h1>Connect a model</h1>
      {surroundings.value.logins.map(({ name, title, description }, index) => (
        <button
          key={name}
          data-login={name}
          class={index ? "choice" : "choice primary"}
          onClick={() => post({ type: "command", line: `login ${name}` })}
        >
          <strong>{title}</strong>
          <span>{description}</span>
        </button>
      ))}
      <p>Keys stay in VS Code's secret storage.</p>
    </div>
  );
}
