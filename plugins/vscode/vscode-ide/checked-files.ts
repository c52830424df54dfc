// Gets the diagnostics of files. TypeScript is asked for them. Many other servers check only the files that have a tab.
import {
  commands,
  type Diagnostic,
  Disposable,
  languages,
  type Tab,
  TabInputText,
  type Uri,
  window,
  workspace,
} from "vscode";
import { readyDocument } from "./documents.ts";
import { SOURCE, typeScriptDiagnostics } from "./typescript.ts";

/** No server says that it has finished, and a clean file often causes no update at all. */
const [FIRST_UPDATE_MS, QUIET_MS, LONGEST_MS] = [2000, 800, 10_000];
const IN_BACKGROUND = { background: true, preserveFocus: true, preview: false };

const MAX_TABS = 20;

export interface CheckedFile {
  address: Uri;
  text: string;
  diagnostics: Diagnostic[];
}

export interface Checked {
  files: CheckedFile[];
  /** The files that needed a tab and had none. */
  unchecked: Uri[];
}

/** The tabs that are open only to be checked, with the checks that need each. The first tab of a group is in view at once. */
const temporaryTabs = new Map<string, { checks: Set<symbol>; opensInView: boolean }>();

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
  const isAtLimit = limit.get("enabled") && counted.length >= (limit.get<number>("value") || Infinity);
  return !isAtLimit && temporaryTabs.size < MAX_TABS;
}

export const notChecked = (names: (string | undefined)[]): string =>
  `The editor did not check these files: ${names.join(", ")}. Its tab limit was reached, or their tabs were closed.`;

/** A tab that the user has switched to, changed or pinned is theirs. */
function keepTabsInUse(): void {
  for (const [key, { opensInView }] of temporaryTabs)
    if (tabsOf(key).some(({ isActive, isDirty, isPinned }) => (isActive && !opensInView) || isDirty || isPinned))
      temporaryTabs.delete(key);
}

const watchTabs = (): Disposable =>
  Disposable.from(
    window.tabGroups.onDidChangeTabs(keepTabsInUse),
    // Only the user's own clicks and keys have a kind.
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (kind !== undefined) temporaryTabs.delete(textEditor.document.uri.toString());
    }),
  );

async function openTab(address: Uri, check: symbol): Promise<void> {
  const key = address.toString();
  temporaryTabs.get(key)?.checks.add(check);
  if (temporaryTabs.has(key) || hasTab(address) || !hasRoomForTab()) return;
  temporaryTabs.set(key, { checks: new Set([check]), opensInView: !window.tabGroups.activeTabGroup.tabs.length });
  // "default" is the text editor. A notebook or an image would otherwise get an editor of its own.
  await commands.executeCommand("vscode.openWith", address, "default", IN_BACKGROUND);
}

async function releaseTabs(check: symbol): Promise<void> {
  keepTabsInUse();
  const unneeded: Tab[] = [];
  for (const [key, { checks }] of temporaryTabs) {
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

/** Linters report on TypeScript files too. */
export async function checkedFile(address: Uri): Promise<CheckedFile & { isAsked: boolean }> {
  const document = await workspace.openTextDocument(address);
  const [text, asked] = [document.getText(), await typeScriptDiagnostics(document)];
  const published = languages.getDiagnostics(address).filter(({ source }) => !asked || source !== SOURCE);
  return { address, text, diagnostics: [...(asked ?? []), ...published], isAsked: asked !== undefined };
}

/** Does `work` once the files' diagnostics have settled. A file that needs a tab has one in the background until then. */
export async function whileChecked<Result>(
  addresses: Uri[],
  work: (checked: Checked) => Result | Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  const check = Symbol("check");
  const listeners = watchTabs();
  try {
    // The server must have the present text of every file before it is asked about one.
    const documents = await Promise.all(addresses.map(readyDocument));
    const asked = await Promise.all(documents.map(typeScriptDiagnostics));
    for (const address of addresses.filter((_, index) => !asked[index])) {
      signal.throwIfAborted();
      await openTab(address, check);
    }
    // TypeScript needs this time too, to notice changes in files that are not open. So it is asked again afterwards.
    await settled(addresses.map((address) => address.toString()));
    const files = await Promise.all(addresses.map(checkedFile));
    const unchecked = files
      .filter(({ address, isAsked }) => !isAsked && !hasTab(address))
      .map(({ address }) => address);
    return await work({ files, unchecked });
  } finally {
    listeners.dispose();
    await releaseTabs(check);
  }
}
