import { TASKS } from "#kernel/contracts/tasks";
import { CALLS_WAIT_MS } from "../chat/keep-running.ts";
import type { EditorWindow } from "./editor-window.ts";

/** A task that the window's scheduler or the Tasks page has started belongs to no chat. */
async function moveTasks(editorWindow: EditorWindow): Promise<void> {
  const workspace = await editorWindow.workspace();
  if (workspace.settings.get("keepRunsOnClose"))
    await (await workspace.find(TASKS))?.moveRuns?.({ waitMs: CALLS_WAIT_MS });
}

/** What has to happen before the workspace is disposed, which stops its runs. */
export async function closeWindow(editorWindow: EditorWindow): Promise<void> {
  await Promise.allSettled([editorWindow.openFolder?.leave(), moveTasks(editorWindow)]);
}
