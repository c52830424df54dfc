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
 * `preserveFocus` does not stop a new tab from covering the editor that has the keyboard, and the user can click into that
 * editor at any moment. So a tab may open only in an empty editor area, or in a new group beside the others. A new group
 * moves what is in view, so it waits until the user is known to be in a chat.
 */
export function mayOpenTab(isWatchingChat: boolean): boolean {
  const { all, activeTabGroup } = window.tabGroups;
  const isSideFree = all.every(({ viewColumn, tabs }) => viewColumn <= activeTabGroup.viewColumn || !tabs.length);
  return !allTabs().length || (isWatchingChat && isSideFree && hasRoomForTab());
}
