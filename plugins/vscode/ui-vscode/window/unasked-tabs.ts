// An editor tab that the user did not ask for must never be in their way.
import { type Tab, window, workspace } from "vscode";

/** At the user's limit, VS Code would close one of their tabs to open ours. Any group may be the one that gets it. */
function hasRoomForTab(): boolean {
  const limit = workspace.getConfiguration("workbench.editor.limit");
  if (!limit.get("enabled")) return true;
  const counts = window.tabGroups.all.map(
    ({ tabs }) => tabs.filter(({ isDirty }) => !(isDirty && limit.get("excludeDirty"))).length,
  );
  const count = limit.get("perEditorGroup") ? Math.max(...counts) : counts.reduce((sum, each) => sum + each);
  return count < (limit.get<number>("value") || Infinity);
}

export const allTabs = (): Tab[] => window.tabGroups.all.flatMap(({ tabs }) => tabs);

/**
 * VS Code does not tell an extension where the keyboard is, and `preserveFocus` does not stop a new tab from covering the
 * editor that has it. So a tab may open only where nothing can be covered, or while the user is known to be in a chat.
 */
export function mayOpenTab(isWatchingChat: boolean): boolean {
  return !allTabs().length || (isWatchingChat && hasRoomForTab());
}
