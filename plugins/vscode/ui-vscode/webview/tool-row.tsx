import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { Diff, DiffCounts } from "./diff.tsx";
import { duration, folderName } from "./format.ts";
import { Icon } from "./icon.tsx";
import { FileLink } from "./links.tsx";
import { busy, state, surroundings } from "./store.ts";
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

const TOOL_ICONS: [RegExp, string][] = [
  [/^mcp__/, "plug"],
  [/^browser_|web/, "globe"],
  [/^git_/, "source-control"],
  [/^ide_(rename|code_actions)/, "lightbulb"],
  [/skill/, "library"],
  [/search|symbol|usages|definition/, "search"],
  [/outline|summary/, "list-tree"],
  [/^(verify|run_tests)$/, "beaker"],
  [/^schedule_/, "calendar"],
  [/worktree/, "git-branch"],
  [/memory|remember/, "bookmark"],
  [/diagnostic/, "warning"],
  [/debug/, "debug-alt"],
  [/^read_/, "file"],
  [/^list_/, "folder"],
  [/^delete_/, "trash"],
  [/^(edit|write)_/, "edit"],
  [/command|terminal|task|shell/, "terminal"],
  [/plan/, "checklist"],
  [/^ask_/, "question"],
  [/agent/, "organization"],
];

const TERMINAL_ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]/g;

function commandFacts({ details, durationMs }: Activity, cwd: string): string {
  const facts = [
    typeof details?.exitCode === "number" && `Exit code ${details.exitCode}`,
    durationMs !== undefined && duration(durationMs),
    `in ${folderName(cwd, surroundings.value?.root)}`,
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

/** The log of a process that died says `running` until its next writer mends it. */
function truly(status: Activity["status"]): Activity["status"] {
  return status === "running" && !busy.value ? (state.value?.approval ? "waiting" : "interrupted") : status;
}

function SubagentRow({ agent, color = "blue", status, text }: Subagent): VNode {
  const shown = truly(status === "paused" ? "cancelled" : status);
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
      <p>{text ?? "It has not answered yet."}</p>
    </details>
  );
}

export function ToolRow({ activity, expanded }: { activity: Activity; expanded: Signal<boolean | undefined> }): VNode {
  const { tool, title, effects, output, subagents } = activity;
  const status = truly(activity.status);
  const command = effects.find((effect) => effect.kind === "command");
  const changes = effects.flatMap((effect) => ("diff" in effect ? [effect] : []));
  const ran = status === "running" || activity.durationMs !== undefined;
  const plain = output.replace(TERMINAL_ESCAPES, "").trimEnd();
  // The line below the output gives the exit code.
  const shownOutput = command ? plain.replace(/\n?\[Exit code \d+\]$/, "") : plain;
  const open = expanded.value ?? (status === "failed" || (command ? ran : status === "running" && output !== ""));
  return (
    <div class="tool" data-tool={tool} data-status={status}>
      <button class="quiet" aria-expanded={open} title={title} onClick={() => (expanded.value = !open)}>
        <Icon name={TOOL_ICONS.find(([pattern]) => pattern.test(tool))?.[1] ?? "tools"} />
        <span class={status === "running" ? "clipped shimmer" : "clipped"}>{title}</span>
        {status === "done" && changes.length === 1 && changes[0] && <DiffCounts {...changes[0]} />}
        <Status status={status} />
      </button>
      {subagents?.map((subagent) => (
        <SubagentRow key={subagent.index} {...subagent} />
      ))}
      {open && (
        <div class="tool-body">
          {changes.map(({ path, diff }) => (
            <div key={path}>
              <FileLink path={path}>{path}</FileLink>
              <Diff text={diff} />
            </div>
          ))}
          {shownOutput && (
            <div class={command ? "output from-end" : "output"} tabIndex={0}>
              <pre>{shownOutput}</pre>
            </div>
          )}
          {command && ran && <p class="muted facts">{commandFacts(activity, command.cwd)}</p>}
        </div>
      )}
    </div>
  );
}
