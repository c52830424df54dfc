import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { Diff, DiffCounts } from "./diff.tsx";
import { Icon } from "./icon.tsx";
import { FileLink } from "./links.tsx";
import type { Activity } from "./transcript.ts";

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
  [/search/, "search"],
  [/^read_/, "file"],
  [/^list_/, "folder"],
  [/^delete_/, "trash"],
  [/^(edit|write)_/, "edit"],
  [/command/, "terminal"],
  [/plan/, "checklist"],
  [/^ask_/, "question"],
  [/agent/, "organization"],
];

const TERMINAL_ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]/g;

function commandFacts({ details, durationMs }: Activity, cwd: string): string {
  const facts = [
    typeof details?.exitCode === "number" && `Exit code ${details.exitCode}`,
    durationMs !== undefined && `${(durationMs / 1000).toFixed(1)} s`,
    `in ${cwd === "." || !cwd ? "the project folder" : cwd}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

export function ToolRow({ activity, expanded }: { activity: Activity; expanded: Signal<boolean | undefined> }): VNode {
  const { tool, title, status, effects, output } = activity;
  const command = effects.find((effect) => effect.kind === "command");
  const changes = effects.flatMap((effect) => ("diff" in effect ? [effect] : []));
  const ran = status === "running" || activity.durationMs !== undefined;
  const open = expanded.value ?? (status === "failed" || (command !== undefined && ran));
  return (
    <div class="tool" data-tool={tool} data-status={status}>
      <button class="quiet" aria-expanded={open} title={title} onClick={() => (expanded.value = !open)}>
        <Icon name={TOOL_ICONS.find(([pattern]) => pattern.test(tool))?.[1] ?? "tools"} />
        <span class={status === "running" ? "clipped shimmer" : "clipped"}>{title}</span>
        {status === "done" && changes.length === 1 && changes[0] && <DiffCounts {...changes[0]} />}
        <span class="status">
          <Icon name={STATUS_ICONS[status]} />
          {status}
        </span>
      </button>
      {open && (
        <div class="tool-body">
          {changes.map(({ path, diff }) => (
            <div key={path}>
              <FileLink path={path}>{path}</FileLink>
              <Diff text={diff} />
            </div>
          ))}
          {output && (
            <div class={command ? "output from-end" : "output"} tabIndex={0}>
              <pre>{output.replace(TERMINAL_ESCAPES, "").trimEnd()}</pre>
            </div>
          )}
          {command && ran && <p class="muted facts">{commandFacts(activity, command.cwd)}</p>}
        </div>
      )}
    </div>
  );
}
