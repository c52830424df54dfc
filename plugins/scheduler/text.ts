import { requestText, spelledOut } from "#kernel/api";
import type { Task, TaskRun } from "#kernel/contracts/tasks";
import { wantsALook } from "./inbox.ts";
import { Zone } from "./zone.ts";

const counted = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const firstLine = (text = ""): string => text.trim().split("\n")[0]?.slice(0, 160) ?? "";

export function headlineOf({ status, count, files, error, approval, summary, review }: TaskRun): string {
  const changed = files?.length
    ? `, ${counted(files.length, "file")} changed`
    : files && status === "done"
      ? ", nothing changed"
      : "";
  const state = `${status}${count && count > 1 ? ` ${count} times` : ""}${changed}${review ? `, ${review}` : ""}`;
  return `${state}. ${approval ? `It asks: ${spelledOut(approval.title)}` : firstLine(error?.problem ?? summary)}`.trim();
}

function choicesOf(run: TaskRun): string[] {
  if (!wantsALook(run)) return [];
  const { id, status, branch, approval } = run;
  const verbs = [
    ...(approval ? ["approve", "reject"] : status === "done" ? [] : ["continue"]),
    ...(branch ? ["show", "merge"] : []),
    "discard",
  ];
  return [`Next: sleepycode tasks ${verbs.join("|")} ${id}`];
}

export function runText(run: TaskRun, whole = false): string {
  const { id, name, startedAt, cost, steps, check, branch, thread, error, summary, approval, files = [] } = run;
  const facts = [
    !id.startsWith(`${name}-`) && name,
    new Zone(undefined).show(Math.floor(startedAt / 1000) * 1000),
    steps && `${counted(steps, "step")}, ${cost === undefined ? "unpriced" : `$${cost.toFixed(4)}`}`,
    check && `check ${check.passed ? "passed" : "failed"}`,
    branch,
    thread && `thread ${thread}`,
  ];
  const details = [
    error && error.code !== "paused.approval" && [error.problem, error.next].filter(Boolean).join(" "),
    summary,
    ...files.map(({ path, added, removed }) => `${path} +${added} -${removed}`),
    check && !check.passed && check.output,
  ].filter((detail) => detail && !headlineOf(run).endsWith(detail));
  // It can be approved from any listing, so each one shows the request whole.
  const request = approval ? [requestText(approval).replace(/^/gm, "  ")] : [];
  return [
    `${id}: ${headlineOf(run)}`,
    ...request,
    facts.filter(Boolean).join(" · "),
    ...(whole ? details : []),
    ...choicesOf(run),
  ]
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
  return `${name}: ${schedule}\n  ${paused ? `Paused: ${paused}` : times ? `Next: ${times}` : "Its time has passed."}`;
}
