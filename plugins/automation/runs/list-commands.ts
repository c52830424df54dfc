import { homedir } from "node:os";
import { join, relative } from "node:path";
import { fromParts, holds, SleepyError, spelledOut } from "#kernel/api";
import type { CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import type { Action } from "#kernel/contracts/problems";
import type { ListedRun, RunList } from "#kernel/contracts/run-list";
import { dollars } from "#kernel/contracts/spending";

const HEADINGS = ["ID", "STATUS", "TIME", "COST", "FOLDER", "NAME", "STEP"];
const [NAME_CHARS, FOLDER_CHARS, STEP_CHARS] = [28, 20, 50];

const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

function duration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

/** The end of a path says the most. */
function folderText(folder: string): string {
  const path = spelledOut(holds(homedir(), folder) ? join("~", relative(homedir(), folder)) : folder);
  return path.length > FOLDER_CHARS ? `…${path.slice(1 - FOLDER_CHARS)}` : path;
}

function rowOf({ id, status, startedAt, endedAt, cost, folder, name, step }: ListedRun): string[] {
  const time = `${duration(Date.now() - (endedAt ?? startedAt))}${endedAt && status !== "waiting" ? " ago" : ""}`;
  const shownName = clipped(spelledOut(name), NAME_CHARS);
  return [id, status, time, cost ? dollars(cost) : "-", folderText(folder), shownName, clipped(step, STEP_CHARS)];
}

export async function listRuns(runs: RunList, { surface }: CommandInput): Promise<ResultOf<"runs">> {
  const items = await runs.list();
  const json = { items, problems: [] };
  if (!items.length) return { text: "Nothing is running, waiting or ready for review.", json };
  const first = items.find(({ id, task }) => id !== task?.run);
  const label = surface === "slash" ? "Join the first in another terminal" : "Join the first";
  const actions = first && [{ label, command: ["attach", first.id] }];
  return { ...fromParts({ headings: HEADINGS, rows: items.map(rowOf), nameColumn: 5 }), json, actions };
}

/** Why a run is still on the list, and what takes it off. */
function refusalOf({ id, status, where, task, worktree = "", folder }: ListedRun): [string, Action] {
  if (where || status === "running") return ["This run has not ended.", { label: "Stop it", command: ["stop", id] }];
  if (task)
    return [
      "A task's run stays on the list until you merge or discard it.",
      { label: "Review it", command: ["tasks", "show", task.run, "--dir", folder] },
    ];
  return [
    "This run stays on the list until the work in its checkout is merged or removed.",
    { label: "Merge it", command: ["worktrees", "merge", worktree, "--dir", folder] },
  ];
}

export async function dismiss(runs: RunList, { args: [id = ""] }: CommandInput): Promise<CommandResult> {
  await runs.dismiss(id);
  const left = (await runs.list()).find((run) => run.id === id);
  if (!left) return { text: `Dismissed ${id}. The thread is kept.`, json: { id } };
  const [problem, action] = refusalOf(left);
  throw new SleepyError({ code: "usage.not-dismissed", problem, actions: [action] });
}
