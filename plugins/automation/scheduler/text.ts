import { requestText, spelledOut } from "#kernel/api";
import { pathLabel } from "#kernel/contracts/moves";
import type { Task, TaskRun } from "#kernel/contracts/tasks";
import { changedNothing } from "./inbox.ts";
import { KEPT_OUTPUTS } from "./store.ts";
import { Zone } from "./zone.ts";

const LISTED_FILES = 50;

export const counted = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
export const quotedList = (texts: string[]): string => texts.map((text) => `"${text}"`).join(", ");
const firstLine = (text = ""): string => text.trim().split("\n")[0]?.slice(0, 160) ?? "";

function changesOf(run: TaskRun): string {
  const { status, files = [], offBranch } = run;
  if (changedNothing(run) && status !== "done") return "";
  if (changedNothing(run)) return run.buildOutput ? ", only build output written" : ", nothing changed";
  const changes = [
    files.length && `${counted(files.length, "file")} changed`,
    offBranch?.ignored.length && `${counted(offBranch.ignored.length, "ignored file")} written`,
    offBranch?.other.length && "some work is not on its branch",
  ];
  return changes.map((change) => (change ? `, ${change}` : "")).join("");
}

export function offBranchItems({ ignored, other }: NonNullable<TaskRun["offBranch"]>): string[] {
  const more = ignored.length > LISTED_FILES ? [`and ${ignored.length - LISTED_FILES} more ignored files`] : [];
  return [...other, ...ignored.slice(0, LISTED_FILES).map((path) => `${path} (ignored by git)`), ...more];
}

export function offBranchLines({ offBranch, buildOutput, review }: TaskRun): string[] {
  if (!offBranch)
    return buildOutput
      ? [
          `The run's build output is in ${buildOutput}. SleepyCode keeps the last ${KEPT_OUTPUTS} such folders of a task.`,
        ]
      : [];
  const { folder, ignored } = offBranch;
  const advice = review
    ? "The merge did not include this work. Copy what you need, then discard the run."
    : ignored.length &&
      "A merge copies the ignored files to your folder, except credentials, configuration and files that you already have.";
  return [
    `This work is not on the branch. It is kept in ${folder}:`,
    ...offBranchItems(offBranch).map((item) => `  ${item}`),
    ...(advice ? [advice] : []),
  ];
}

export function headlineOf(run: TaskRun): string {
  const { status, count, error, approval, summary, review } = run;
  const state = `${status}${count && count > 1 ? ` ${count} times` : ""}${changesOf(run)}${review ? `, ${review}` : ""}`;
  return `${state}. ${approval ? `Needs approval: ${spelledOut(approval.question ?? approval.title)}` : firstLine(error?.problem ?? summary)}`.trim();
}

export function runText(run: TaskRun, whole = false): string {
  const { id, name, startedAt, cost, steps, check, branch, thread, error, summary, approval, files = [] } = run;
  const facts = [
    !id.startsWith(`${name}-`) && name,
    new Zone(undefined).show(Math.floor(startedAt / 1000) * 1000),
    steps &&
      `${counted(steps, "step")}, ${cost === undefined ? "cost unknown" : `${run.isCostEstimated ? "~" : ""}$${cost.toFixed(4)}`}`,
    check && `check ${check.passed ? "passed" : "failed"}`,
    branch,
    thread && `thread ${thread}`,
  ];
  const details = [
    error && error.code !== "paused.approval" && [error.problem, error.next].filter(Boolean).join(" "),
    summary,
    ...files.map((file) => `${pathLabel(file)} +${file.added} -${file.removed}`),
    ...offBranchLines(run),
    check && !check.passed && check.output,
  ].filter((detail) => detail && !headlineOf(run).endsWith(detail));
  // It can be approved from any listing, so each one shows the request whole.
  const request = approval ? [requestText(approval).replace(/^/gm, "  ")] : [];
  return [`${id}: ${headlineOf(run)}`, ...request, facts.filter(Boolean).join(" · "), ...(whole ? details : [])]
    .join("\n")
    .replaceAll("\n", "\n  ");
}

export function taskText({
  name,
  schedule,
  next,
  paused,
  timezone,
}: Pick<Task, "name" | "schedule" | "next" | "paused" | "timezone">): string {
  const times = next.map((time) => new Zone(timezone).show(Date.parse(time))).join(", ");
  return `${name}: ${schedule}\n  ${paused ? `Paused: ${paused}` : times ? `Next: ${times}` : "The scheduled time has passed."}`;
}
