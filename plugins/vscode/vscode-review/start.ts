import { readFileSync, realpathSync } from "node:fs";
import { Disposable, type ExtensionContext, languages, type TextDocument, window, workspace as editor } from "vscode";
import type { Listeners, PluginContext } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import { AGENT_SAVES, EDITOR_UI } from "#kernel/contracts/editor";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { KeptHunks } from "./kept-hunks.ts";
import { Marks } from "./marks.ts";
import { Review, VERSION_SCHEME } from "./review.ts";

const SETTLE_MS = 150;
const MOVES_CHANGES = new Set(["changes", "changes-void", "changes-kept", "undo", "redo", "tool-result", "run-end"]);

export function start(context: PluginContext, changed: Listeners): { review: Review; marks: Marks } {
  const [ui, agentSaves] = [context.get(EDITOR_UI), context.get(AGENT_SAVES)];
  const { workspaceState } = context.get(EXTENSION_CONTEXT) as ExtensionContext;
  const report = (error: unknown): void => ui.report(error);
  const review = new Review(ui, new KeptHunks(workspaceState), changed);
  const marks = new Marks();

  let [timer, shownIds, readings]: [NodeJS.Timeout | undefined, string, number] = [undefined, "", 0];
  const read = async (): Promise<void> => {
    const reading = ++readings;
    const waiting = (await Promise.all(ui.shownSessions().map((session) => review.waiting(session)))).flat();
    if (reading === readings) marks.show(waiting);
  };
  const readSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void read().catch(report), SETTLE_MS);
  };
  const followShown = (): void => {
    const ids = ui
      .shownSessions()
      .map(({ thread }) => thread.id)
      .join();
    if (ids !== shownIds) readSoon();
    shownIds = ids;
  };
  followShown();

  // A command that runs meanwhile must not be credited with what the user saves.
  const tellOfSave = async ({ uri }: TextDocument): Promise<void> => {
    if (uri.scheme !== "file") return;
    const path = realpathSync.native(uri.fsPath);
    if (agentSaves.includes(path)) return;
    const content = readFileSync(path);
    (await (await ui.workspace()).find(CHANGES))?.userSaved(path, content);
  };

  const undos = [
    ui.onChange(followShown),
    ui.onThreadEvent(({ event }) => MOVES_CHANGES.has(event.type) && readSoon()),
    changed.add(readSoon),
    () => clearTimeout(timer),
  ];
  const all = Disposable.from(
    ...undos.map((undo) => new Disposable(undo)),
    marks,
    editor.registerTextDocumentContentProvider(VERSION_SCHEME, review),
    editor.onDidSaveTextDocument((document) => tellOfSave(document).catch(report)),
    editor.onDidChangeTextDocument(({ document }) => marks.paint(document)),
    languages.registerCodeLensProvider({ scheme: "file" }, marks),
    window.registerFileDecorationProvider(marks),
    window.onDidChangeVisibleTextEditors(() => marks.paint()),
    window.onDidChangeActiveTextEditor(() => marks.paint()),
  );
  context.onDispose(() => all.dispose());
  return { review, marks };
}
