// Most language servers check only the files that have a tab.
import { commands, languages, type Tab, TabInputText, type Uri, window } from "vscode";
import { readyDocument } from "./documents.ts";

/** No server says that it has finished, and a clean file often causes no update at all. */
const [FIRST_UPDATE_MS, QUIET_MS, LONGEST_MS] = [2000, 800, 10_000];

/** The tabs that are open only to be checked, with how many callers need each. */
const temporaryTabs = new Map<string, number>();

function tabsOf(key: string): Tab[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof TabInputText && input.uri.toString() === key);
}

export const hasTab = (address: Uri): boolean => tabsOf(address.toString()).length > 0;

async function releaseTab(key: string): Promise<void> {
  const users = (temporaryTabs.get(key) ?? 1) - 1;
  if (users) return void temporaryTabs.set(key, users);
  temporaryTabs.delete(key);
  await window.tabGroups.close(
    tabsOf(key).filter(({ isDirty }) => !isDirty),
    true,
  );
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

/** Does `work` once the files' diagnostics have settled. A file with no tab is opened in the background until then. */
export async function whileChecked<Result>(addresses: Uri[], work: () => Result | Promise<Result>): Promise<Result> {
  const taken: string[] = [];
  try {
    for (const address of addresses) {
      const key = address.toString();
      await readyDocument(address);
      if (hasTab(address) && !temporaryTabs.has(key)) continue;
      temporaryTabs.set(key, (temporaryTabs.get(key) ?? 0) + 1);
      taken.push(key);
      await commands.executeCommand("vscode.open", address, { background: true, preserveFocus: true, preview: false });
    }
    await settled(addresses.map((address) => address.toString()));
    return await work();
  } finally {
    for (const key of taken) await releaseTab(key);
  }
}
