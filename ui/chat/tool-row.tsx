import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { pathLabel, shownChanges } from "#kernel/contracts/moves";
import { ActionButtons } from "./action-buttons.tsx";
import { HighlightedCode } from "../code-block.tsx";
import { Diff, DiffCounts } from "../diff.tsx";
import { duration, placeOf } from "./format.ts";
import { Icon, ToolIcon } from "../icon.tsx";
import { FileLink } from "./links.tsx";
import { Markdown } from "../markdown.tsx";
import { displayOf, isTerminal, resultContents } from "./result-content.ts";
import { ResultView } from "./result-view.tsx";
import { busy, state, folderInfo } from "./store.ts";
import type { Activity, Subagent } from "./transcript.ts";

const STATUS_ICONS: Record<Activity["status"], string> = {
  waiting: "clock",
  running: "play-circle",
  done: "check",
  failed: "error",
  denied: "shield",
  rejected: "circle-slash",
  cancelled: "debug-stop",
  interrupted: "debug-disconnect",
};

function commandFacts({ details, durationMs, effects }: Activity): string {
  const command = effects.find((effect) => effect.kind === "command");
  const facts = [
    typeof details?.exitCode === "number" && `Exit code ${details.exitCode}`,
    durationMs !== undefined && duration(durationMs),
    command && placeOf(command, folderInfo.value),
  ];
  return facts.filter(Boolean).join(" · ");
}

function Status({ status }: { status: Activity["status"] }): VNode {
  return (
    <span class={`status ${status}`}>
      <Icon name={STATUS_ICONS[status]} />
      {status}
    </span>
  );
}

/** The log of a process that died says `running` until the next run repairs it. */
function actualStatus(status: Activity["status"]): Activity["status"] {
  return status === "running" && !busy.value ? (state.value?.approval ? "waiting" : "interrupted") : status;
}

function SubagentRow({ agent, color = "blue", status, text }: Subagent): VNode {
  const shown = actualStatus(status === "paused" ? "cancelled" : status);
  return (
    <details class="aside subagent">
      <summary>
        <Icon
          name="hubot"
          color={/^[a-z]+$/i.test(color) ? `var(--vscode-charts-${color}, ${color})` : /^#[\da-f]+$/i.exec(color)?.[0]}
        />
        <span class={shown === "running" ? "clipped shimmer" : "clipped"}>{agent}</span>
        <Status status={shown} />
      </summary>
      {text === undefined ? <p>The subagent has not answered yet.</p> : <Markdown text={text} streaming={false} />}
    </details>
  );
}

export function ToolRow({ activity, expanded }: { activity: Activity; expanded: Signal<boolean | undefined> }): VNode {
  const { tool, title, effects, output, subagents } = activity;
  const status = actualStatus(activity.status);
  const { icon, view } = displayOf(activity, folderInfo.value?.tools);
  const terminal = isTerminal(activity, view);
  const command = effects.find((effect) => effect.kind === "command")?.command;
  const changes = shownChanges(effects);
  const ran = status === "running" || activity.durationMs !== undefined;
  const open = expanded.value ?? (status === "failed" || (terminal ? ran : status === "running" && output !== ""));
  return (
    <div class="tool" data-tool={tool} data-status={status}>
      <button class="quiet" aria-expanded={open} title={title} onClick={() => (expanded.value = !open)}>
        <ToolIcon name={icon} />
        <span class={status === "running" ? "clipped shimmer" : "clipped"}>{title}</span>
        {status === "done" && changes.length === 1 && changes[0] && <DiffCounts {...changes[0]} />}
        <Status status={status} />
      </button>
      {subagents?.map((subagent) => (
        <SubagentRow key={subagent.index} {...subagent} />
      ))}
      {open && (
        <div class={terminal ? "tool-body terminal" : "tool-body"}>
          {terminal && command && (
            <pre class="command-text" tabIndex={0}>
              <HighlightedCode code={command} language="bash" />
            </pre>
          )}
          {changes.map((change) => (
            <div key={change.path}>
              <FileLink path={change.path}>{pathLabel(change)}</FileLink>
              {change.diff && <Diff text={change.diff} />}
            </div>
          ))}
          {resultContents(activity, view).map((content, index) => (
            <ResultView key={index} content={content} />
          ))}
          {terminal && ran && <p class="muted facts">{commandFacts(activity)}</p>}
          {/* A running call's buttons act only on this process's calls. */}
          {status === activity.status && !(status === "running" && state.value?.elsewhere) && (
            <ActionButtons of={[activity]} />
          )}
        </div>
      )}
    </div>
  );
}
