import { join } from "node:path";
import { type QuickPickItem, window } from "vscode";
import { CODE_INDEX, type IndexHit } from "#kernel/contracts/code-index";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit } from "#kernel/contracts/editor-kit";
import type { Workspace } from "#kernel/contracts/kernel";

const LISTED = 30;
const REFRESH_MS = 2000;
const DEBOUNCE_MS = 150;

type Item = QuickPickItem & { path: string; line?: number };

const itemOf = ({ path, symbols }: IndexHit): Item => ({
  path,
  line: symbols[0]?.line,
  label: path,
  description: symbols.map(({ name }) => name).join(", "),
  // The index has already ranked the hits. The picker's own filter would drop those without the exact letters.
  alwaysShow: true,
});

/** A picker that searches as you type. */
export async function searchIndex(workspace: Workspace, ui: EditorUi, kit: EditorKit): Promise<void> {
  const index = await workspace.get(CODE_INDEX);
  const picker = window.createQuickPick<Item>();
  picker.placeholder = "Words, or the name of a symbol";
  let [timer, pending]: [NodeJS.Timeout | undefined, AbortController | undefined] = [undefined, undefined];
  const search = async (query: string, signal: AbortSignal): Promise<void> => {
    picker.busy = true;
    const hits = query ? await index.search(query, { limit: LISTED, waitMs: REFRESH_MS, signal }) : [];
    if (signal.aborted) return;
    [picker.items, picker.busy] = [hits.map(itemOf), false];
    picker.title = query && !hits.length ? "Nothing found" : undefined;
  };
  const stop = (): void => (clearTimeout(timer), pending?.abort());
  picker.onDidChangeValue((query) => {
    stop();
    const { signal } = (pending = new AbortController());
    timer = setTimeout(
      () => void search(query.trim(), signal).catch((error: unknown) => signal.aborted || ui.report(error)),
      DEBOUNCE_MS,
    );
  });
  const picked = await new Promise<Item | undefined>((resolve) => {
    picker.onDidAccept(() => picker.activeItems[0] && resolve(picker.activeItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  stop();
  picker.dispose();
  if (picked) await kit.openFile(join(workspace.root, picked.path), picked.line);
}
