import type { VNode } from "preact";
import type { TaskRun } from "#kernel/contracts/tasks";
import { count, when } from "#ui/format.ts";
import { Badge, type Tone } from "#ui/layout.tsx";
import { Card } from "#ui/list.tsx";
import { navigate } from "#ui/route.ts";
import type { ListedRun } from "../listed-run.ts";

type Run = Pick<TaskRun, "status" | "review" | "count">;

interface Status {
  label: string;
  icon: string;
  tone?: Tone;
}

const STATUSES: Record<NonNullable<Run["status" | "review"]>, Status> = {
  running: { label: "Running", icon: "sync", tone: "busy" },
  done: { label: "Finished", icon: "pass", tone: "good" },
  failed: { label: "Failed", icon: "error", tone: "error" },
  waiting: { label: "Needs approval", icon: "bell-dot", tone: "warning" },
  stopped: { label: "Stopped at a limit", icon: "debug-pause", tone: "warning" },
  interrupted: { label: "Interrupted", icon: "debug-disconnect", tone: "warning" },
  skipped: { label: "Skipped", icon: "debug-step-over" },
  missed: { label: "Missed", icon: "circle-slash" },
  merged: { label: "Merged", icon: "git-merge" },
  discarded: { label: "Discarded", icon: "trash" },
};

export const statusOf = ({ status, review }: Run): Status => STATUSES[review ?? status];

export function StatusBadge({ run }: { run: Run }): VNode {
  const { label, tone } = statusOf(run);
  return <Badge tone={tone}>{(run.count ?? 1) > 1 ? `${label} ${run.count} times` : label}</Badge>;
}

export function costOf({ cost, isCostEstimated }: Pick<TaskRun, "cost" | "isCostEstimated">): string | undefined {
  return cost === undefined ? undefined : `${isCostEstimated ? "about " : ""}$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
}

/** In one task's history, the time takes the place of its name. */
export function RunCard({ run, inHistory }: { run: ListedRun; inHistory?: boolean }): VNode {
  const { id, name, startedAt, headline, files, ignoredFiles, checkPassed } = run;
  const facts = [
    !inHistory && when(startedAt),
    files && count(files, "file"),
    ignoredFiles && count(ignoredFiles, "ignored file"),
    checkPassed !== undefined && (checkPassed ? "Check passed" : "Check failed"),
    costOf(run),
  ].filter(Boolean);
  return (
    <Card
      title={inHistory ? when(startedAt) : name}
      icon={statusOf(run).icon}
      onOpen={() => navigate("inbox", id)}
      badges={<StatusBadge run={run} />}
      description={headline}
      meta={facts.map((fact) => (
        <span key={fact}>{fact}</span>
      ))}
    />
  );
}
