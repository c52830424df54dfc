// Most language servers check only the files that have a tab.
import { commands, languages, type Tab, TabInputText, type Uri, window, workspace } from "vscode";
import { readyDocument } from "./documents.ts";

/** No server says that it has finished, and a clean file often causes no update at all. */
const [FIRST_UPDATE_MS, QUIET_MS, LONGEST_MS] = [2000, 800, 10_000];
const IN_BACKGROUND = { background: true, preserveFocus: true, preview: false };

/** The tabs that are open only to be checked, with the checks that need each. */
const temporaryTabs = new Map<string, Set<symbol>>();

export function tabsOf(key: string): Tab[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof TabInputText && input.uri.toString() === key);
}

export const hasTab = (address: Uri): boolean => tabsOf(address.toString()).length > 0;

/** At the user's limit, VS Code would close one of their tabs to open ours. */
function hasRoomForTab(): boolean {
  const limit = workspace.getConfiguration("workbench.editor.limit");
  const groups = limit.get("perEditorGroup") ? [window.tabGroups.activeTabGroup] : window.tabGroups.all;
  const counted = groups.flatMap(({ tabs }) => tabs).filter(({ isDirty }) => !(isDirty && limit.get("excludeDirty")));
  return !limit.get("enabled") || counted.length < (limit.get<number>("value") || Infinity);
}

export const notChecked = (names: (string | undefined)[]): string =>
  `The editor did not check these files: ${names.join(", ")}. Its tab limit was reached, or their tabs were closed.`;

/** No event says that the user is reading a file, so a tab that has been in view is theirs. */
function keepTabsInUse(): void {
  for (const key of temporaryTabs.keys())
    if (tabsOf(key).some(({ isActive, isDirty, isPinned }) => isActive || isDirty || isPinned))
      temporaryTabs.delete(key);
}

async function releaseTabs(check: symbol): Promise<void> {
  keepTabsInUse();
  const unneeded: Tab[] = [];
  for (const [key, checks] of temporaryTabs) {
    checks.delete(check);
    if (checks.size) continue;
    temporaryTabs.delete(key);
    unneeded.push(...tabsOf(key));
  }
  await window.tabGroups.close(unneeded, true);
}

function settled(keys: string[]): Promise<void> {
  const [silent, start] = [new Set(keys), Date.now()];
  return new Promise((resolve) => {
    const finish = (): void => (listener.dispose(), resolve());
    let timer = setTimeout(finish, FIRST_UPDATE_MS);
    const listener = languages.onDidChangeDiagnostics(({ uris }) => {
      const ours = uris.filter((uri) => keys.includes(uri.toString()));
      if (!ours.length || Date.now() - start > LONGEST_MS) return;
      for (const uri of ours) silent.delete(uri.toString());
      clearTimeout(timer);
      timer = setTimeout(finish, silent.size ? FIRST_UPDATE_MS : QUIET_MS);
    });
  });
}

/**
 * Does `work` once the files' diagnostics have settled. A file with no tab is opened in the background until then.
 * `work` gets the files that have no tab even so, and may not have been checked.
 */
export async function whileChecked<Result>(
  addresses: Uri[],
  work: (unopened: Uri[]) => Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const check = Symbol("check");
  const listener = window.tabGroups.onDidChangeTabs(keepTabsInUse);
  try {
    for (const address of addresses) {
      const key = address.toString();
      await readyDocument(address);
      signal.throwIfAborted();
      temporaryTabs.get(key)?.add(check);
      if (temporaryTabs.has(key) || hasTab(address) || !hasRoomForTab()) continue;
      temporaryTabs.set(key, new Set([check]));
      // "default" is the text editor. A notebook or an image would otherwise get an editor of its own.
      await commands.executeCommand("vscode.openWith", address, "default", IN_BACKGROUND);
    }
    await settled(addresses.map((address) => address.toString()));
    return await work(addresses.filter((address) => !hasTab(address)));
  } finally {
    listener.dispose();
    await releaseTabs(check);
  }
}
