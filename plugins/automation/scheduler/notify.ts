import type { Workspace } from "#kernel/contracts/kernel";
import { NOTIFIER, type RunNewsKind } from "#kernel/contracts/notifications";
import type { TaskRun, TaskStatus } from "#kernel/contracts/tasks";
import { counted, headlineOf } from "./text.ts";

const KINDS: Partial<Record<TaskStatus, RunNewsKind>> = {
  done: "finished",
  failed: "failed",
  waiting: "approval",
  stopped: "limit",
};

/** Tells the user how a run ended, after its check. `paused` is why its task no longer runs, if that has just happened. */
export async function notifyOf(run: TaskRun, paused: string | undefined, workspace: Workspace): Promise<void> {
  const { name, status, thread, error, approval, check, files, summary } = run;
  const kind = KINDS[status];
  const notifier = kind && (await workspace.find(NOTIFIER));
  if (!kind || !notifier) return;
  const pause = paused && `The task is paused: ${paused}`;
  const facts = [
    check && `Its check ${check.passed ? "passed" : "failed"}.`,
    files?.length && `It changed ${counted(files.length, "file")}.`,
    pause,
  ];
  const text = approval ? (approval.question ?? approval.title) : (error?.problem ?? summary);
  const note = facts.filter(Boolean).join(" ");
  notifier.announce?.({ kind, thread, isTask: true, code: error?.code, note, details: { name, text } });
  await notifier.notify(`SleepyCode: ${name}`, [headlineOf(run), pause].filter(Boolean).join(" "));
}
