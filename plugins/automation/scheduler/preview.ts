// Says in plain words when a task would run, what it may do and what it may spend.
import { stricterOf } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import type { Workspace } from "#kernel/contracts/kernel";
import { PERMISSION_RULES } from "#kernel/contracts/permission-rules";
import { sandboxChoice } from "#kernel/contracts/shell";
import type { TaskData, TaskPreview } from "#kernel/contracts/tasks";
import type { ApprovalMode } from "#kernel/contracts/tools";
import { folderOf, unknownNames, violationsOf } from "./catalog.ts";
import { wantsWorktree } from "./checkout.ts";
import { limitsIn, type TaskLimits } from "./limits.ts";
import { KeyError, nextTimes, scheduleOf } from "./schedule.ts";
import { counted, quotedList } from "./text.ts";

const NAMED_RULES = 6;

function commandGrant(mode: ApprovalMode, { overrides }: TaskLimits, { settings }: Workspace): string {
  const sandbox = overrides.sandbox ?? sandboxChoice(settings);
  if (mode === "open")
    return `It runs any command without asking, even a destructive one, ${sandbox ? "in the sandbox" : "with no sandbox"}.`;
  const trusted = quotedList([...new Set(overrides.trustedCommands as string[])]);
  const allowed = [mode === "auto" && "commands that only read", trusted].filter(Boolean).join(" and ");
  const others = allowed
    ? `${allowed} without asking. Any other command waits for your approval.`
    : "no command without your approval.";
  if (!(sandbox ?? mode === "auto") || !settings.get("sandboxAutoApprove")) return `It runs ${others}`;
  const inSandbox =
    "It runs commands in the sandbox without asking. A destructive or blocked one waits for your approval.";
  return sandbox ? inSandbox : `${inSandbox} On a computer with no sandbox, it runs ${others}`;
}

/** They hold in every approval mode. */
async function ownRules(workspace: Workspace): Promise<string[]> {
  const remembered = (await workspace.find(PERMISSION_RULES))?.list() ?? [];
  const all = [
    ...(workspace.settings.get("permissions").allow ?? []),
    ...remembered.map(({ value }) => value || "commands that only read"),
  ];
  const more = all.length > NAMED_RULES ? `, and ${all.length - NAMED_RULES} more` : "";
  return all.length
    ? [`As an exception, your own rules allow these without asking: ${all.slice(0, NAMED_RULES).join(", ")}${more}.`]
    : [];
}

async function grantsOf(task: Partial<TaskData>, limits: TaskLimits, workspace: Workspace): Promise<string[]> {
  const { settings } = workspace;
  const agent = await (await workspace.get(AGENTS)).get(task.agent ?? settings.get("agent")).catch(() => undefined);
  const chosen = limits.overrides.approvalMode ?? settings.get("approvalMode");
  const mode = stricterOf(settings.schemas.approvalMode, chosen, agent?.approval ?? chosen) as ApprovalMode;
  // A repository that cannot have a worktree fails the task, and does not fall back to the user's files.
  const hasWorktree = await wantsWorktree(task, workspace).catch(() => true);
  const ownCommands = [task.when, hasWorktree && task.setup].filter((each) => typeof each === "string");
  return [
    hasWorktree
      ? "It works in a copy of your last commit. Your files change only when you merge."
      : "It works directly in your folder, and changes your files at once.",
    mode === "ask" ? "Each edit waits for your approval." : "It edits files without asking.",
    commandGrant(mode, limits, workspace),
    ...(mode === "open" ? [] : await ownRules(workspace)),
    ...(agent && (agent.tools || agent.disallowedTools || agent.editPaths || agent.rules)
      ? [`The limits of the ${agent.name} agent apply too.`]
      : []),
    ...(ownCommands.length ? [`It first runs ${quotedList(ownCommands)}, outside the sandbox.`] : []),
  ];
}

export async function previewOf(given: Partial<TaskData>, workspace: Workspace): Promise<TaskPreview> {
  const wrong = new Set((await violationsOf(given, workspace)).map(({ at }) => at[0]));
  const task: Partial<TaskData> = Object.fromEntries(Object.entries(given).filter(([key]) => !wrong.has(key)));
  const errors = await unknownNames(task, workspace);
  if (task.dir && !folderOf(task)) errors.push(new KeyError("dir", "Enter the absolute path of an existing folder."));
  let schedule: TaskPreview["schedule"];
  try {
    const [times, now] = [scheduleOf(task), Date.now()];
    // An interval counts from now, and the seconds of this moment mean nothing to the reader.
    const since = task.every ? now - (now % 60_000) : now;
    const next = nextTimes(times, now, since, 3).map((time) => times.zone.show(time));
    schedule = { words: times.words(), timezone: times.zone.name, next };
  } catch (error) {
    if (!(error instanceof KeyError)) throw error;
    errors.push(error);
  }
  const limits = limitsIn(task, workspace);
  const { maxCost, maxSteps, maxMinutes } = limits;
  return {
    schedule,
    grants: await grantsOf(task, limits, workspace),
    budget: `A run stops when it has spent $${maxCost < 0.01 ? maxCost : maxCost.toFixed(2)}, taken ${counted(maxSteps, "step")} or worked for ${counted(maxMinutes, "minute")}.`,
    mistakes: Object.fromEntries(errors.map(({ key, message }) => [key, message])),
  };
}
