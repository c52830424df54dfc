import type { VNode } from "preact";
import { FIRST_RUN_QUESTION } from "#kernel/contracts/approval-modes";
import type { Blocker } from "#kernel/contracts/chat";
import { post, query } from "#ui/chat/bridge.ts";
import { compose, focusComposer, folderInfo } from "#ui/chat/store.ts";
import { useQuery } from "#ui/chat/use-query.ts";
import { Icon } from "#ui/icon.tsx";
import { IndexState } from "./context-panel.tsx";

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
      {by === "no-folder" && (
        <button onClick={() => post({ type: "editorAction", name: "setWorkingDirectory" })}>
          Set Working Directory
        </button>
      )}
    </main>
  );
}

const STARTERS = [
  { title: "Build", icon: "tools", hint: "Add a feature", text: "Build this, with tests: " },
  {
    title: "Debug",
    icon: "bug",
    hint: "Fix a bug",
    text: "Find the cause of this bug, fix it and check the fix: ",
  },
  {
    title: "Review",
    icon: "checklist",
    hint: "Check changes",
    text: "Review the uncommitted changes in @diff for bugs, risks and missing tests.",
  },
  {
    title: "Understand",
    icon: "book",
    hint: "Learn the code",
    text: "Explain how this project is organised, and where to start reading.",
  },
];

function Account(): VNode | null {
  const { value } = useQuery("account", () => query("account", undefined));
  if (!value) return null;
  return (
    <div class="line account facts">
      <Icon name="account" />
      <button class="link" title="Usage & Billing" onClick={() => post({ type: "editorAction", name: "usage" })}>
        {value}
      </button>
    </div>
  );
}

function ModeQuestion(): VNode {
  const { question, choices } = FIRST_RUN_QUESTION;
  return (
    <section class="first-mode" aria-label={question}>
      <h2>{question}</h2>
      {choices.map(({ value, label, description }, index) => (
        <button
          key={value}
          class={index ? "choice" : "choice primary"}
          onClick={() => (post({ type: "defaultMode", mode: value }), focusComposer())}
        >
          <strong>{label}</strong>
          <span>{description}</span>
        </button>
      ))}
    </section>
  );
}

function Home(): VNode {
  return (
    <div class="welcome home">
      {folderInfo.value?.asksForMode && <ModeQuestion />}
      <h2>What do you want to work on?</h2>
      <div class="starters">
        {STARTERS.map(({ title, icon, hint, text }) => (
          <button key={title} class="choice" onClick={() => (compose({ text }), focusComposer())}>
            <strong>
              <Icon name={icon} /> {title}
            </strong>
            <span>{hint}</span>
          </button>
        ))}
      </div>
      <p>
        <kbd>/</kbd> for commands, <kbd>@</kbd> or <kbd>#</kbd> to attach
      </p>
      <IndexState />
      {folderInfo.value?.providers.includes("sleepyai") && <Account />}
    </div>
  );
}

export function Welcome(): VNode | null {
  if (!folderInfo.value) return null;
  if (folderInfo.value.providers.length) return <Home />;
  return (
    <div class="welcome onboarding">
      <h2>Connect a model</h2>
      {folderInfo.value.logins.map(({ name, title, description }, index) => (
        <button
          key={name}
          data-login={name}
          title={description}
          class={index ? "choice" : "choice primary"}
          onClick={() => post({ type: "command", words: ["login", name] })}
        >
          <strong>{title}</strong>
          <span class="clipped">{description}</span>
        </button>
      ))}
      <p>Keys stay in VS Code's secret storage.</p>
    </div>
  );
}
