// What the list and a task's own page both show.
import type { VNode } from "preact";
import { Button } from "#ui/button.tsx";
import { SOURCE_LABELS } from "#ui/format.ts";
import { Badge, type Tone } from "#ui/layout.tsx";
import type { ListedTask } from "../task-reads.ts";
import { act, navigateAfter } from "./page.ts";

const STATES: Partial<Record<ListedTask["state"], [string, Tone?]>> = {
  paused: ["Paused", "warning"],
  off: ["Schedule off"],
  untrusted: ["Not trusted", "warning"],
  broken: ["Has a mistake", "error"],
};

export const canRun = ({ state }: ListedTask): boolean => state !== "untrusted" && state !== "broken";

export function TaskBadges({ task: { state, source, isRunning } }: { task: ListedTask }): VNode {
  const [label, tone] = STATES[state] ?? [];
  return (
    <>
      {isRunning && <Badge tone="busy">Running</Badge>}
      {label && <Badge tone={tone}>{label}</Badge>}
      {source === "user" && <Badge>{SOURCE_LABELS[source]}</Badge>}
    </>
  );
}

export function RunButton({ task, disabled }: { task: ListedTask; disabled?: boolean }): VNode {
  const run = (): Promise<void> => navigateAfter(act("runNow", task.name).then((id) => ["inbox", id]));
  return (
    <Button icon="play" disabled={disabled || task.isRunning} onClick={run}>
      Run now
    </Button>
  );
}

export function PauseButton({ task: { name, state } }: { task: ListedTask }): VNode | null {
  if (state !== "scheduled" && state !== "paused") return null;
  const paused = state === "scheduled";
  return (
    <Button icon={paused ? "debug-pause" : "debug-continue"} onClick={() => act("setPaused", { name, paused })}>
      {paused ? "Pause" : "Resume"}
    </Button>
  );
}

export function TrustButton({ task }: { task: ListedTask }): VNode {
  return (
    <Button icon="workspace-trusted" onClick={() => act("trust", task.name)}>
      Review and trust
    </Button>
  );
}
