import { window } from "vscode";
import type { EditorUi } from "#kernel/contracts/editor";
import { TASK_FILES, TASKS, type Tasks } from "#kernel/contracts/tasks";
import type { Undo } from "#kernel/contracts/tokens";

/** A window that has had no tasks never loads the scheduler. Once loaded it stays, or a typo in a file would stop a running task. */
async function tasksOf(ui: EditorUi, isServing: boolean): Promise<Tasks | undefined> {
  const workspace = await ui.workspace().catch(() => undefined);
  return isServing || (await workspace?.contributions(TASK_FILES))?.length ? workspace?.find(TASKS) : undefined;
}

/** Follows the window's folder, and its scheduler through reloads. */
export function serveTasks(ui: EditorUi): Undo {
  let served: { tasks: Tasks; stop: AbortController } | undefined;
  let isStopped = false;
  const log = window.createOutputChannel("SleepyCode Tasks", { log: true });
  const follow = async (): Promise<void> => {
    const tasks = await tasksOf(ui, served !== undefined);
    if (isStopped || tasks === served?.tasks) return;
    served?.stop.abort();
    served = tasks && { tasks, stop: new AbortController() };
    if (!served) return;
    const { signal } = served.stop;
    const undo = announceRuns(served.tasks, ui);
    await served.tasks.serve({ signal, onProgress: (text) => signal.aborted || log.info(text) }).finally(undo);
  };
  const followSoon = (): void => void follow().catch((error: unknown) => ui.report(error));
  followSoon();
  const undo = ui.onChange(followSoon);
  return () => {
    isStopped = true;
    undo();
    served?.stop.abort();
    log.dispose();
  };
}

/** Announces each run that reaches the inbox, because system notifications do not work in a remote window. */
function announceRuns(tasks: Tasks, ui: EditorUi): Undo {
  let since = Date.now();
  const announce = async (): Promise<void> => {
    const fresh = (await tasks.inbox()).filter(({ endedAt = 0 }) => endedAt > since);
    if (!fresh.length) return;
    since = Math.max(...fresh.map(({ endedAt = 0 }) => endedAt));
    // Square brackets could make a link of a name.
    const summary = fresh.map(({ name, status }) => `${name.replace(/[[\]]/g, "")}: ${status}`).join("; ");
    if (await window.showInformationMessage(`Scheduled task ${summary}.`, "Show"))
      await ui.openPage(["tasks", "inbox", ...(fresh.length === 1 ? fresh.map(({ id }) => id) : [])]);
  };
  return tasks.onChange(() => void announce().catch((error: unknown) => ui.report(error)));
}
