import { readFileSync, realpathSync } from "node:fs";
import { Disposable, languages, type Memento, type TextDocument, window, workspace as editor } from "vscode";
import type { Listeners } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import type { AgentSaves, EditorUi } from "#kernel/contracts/editor";
import { KeptHunks } from "./kept-hunks.ts";
import { ReviewDecorations } from "./decorations.ts";
import { Review, VERSION_SCHEME } from "./review.ts";

const DEBOUNCE_MS = 150;
const UPDATES_CHANGES = new Set(["changes", "changes-void", "changes-kept", "undo", "redo", "tool-result", "run-end"]);

export interface StartedReview {
  review: Review;
  decorations: ReviewDecorations;
  registrations: Disposable;
}

/** Registers the review's providers and listeners with the editor. */
export function startReview(
  ui: EditorUi,
  agentSaves: AgentSaves,
  workspaceState: Memento,
  changed: Listeners,
): StartedReview {
  const report = (error: unknown): void => ui.report(error);
  const review = new Review(ui, new KeptHunks(workspaceState), changed);
  const decorations = new ReviewDecorations();

  let [timer, shownIds, readings]: [NodeJS.Timeout | undefined, string, number] = [undefined, "", 0];
  const read = async (): Promise<void> => {
    const reading = ++readings;
    const waiting = (await Promise.all(ui.shownSessions().map((session) => review.waiting(session)))).flat();
    if (reading === readings) decorations.show(waiting);
  };
  const readSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void read().catch(report), DEBOUNCE_MS);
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
  const recordSave = async ({ uri }: TextDocument): Promise<void> => {
    if (uri.scheme !== "file") return;
    const path = realpathSync.native(uri.fsPath);
    if (agentSaves.includes(path)) return;
    const content = readFileSync(path);
    (await (await ui.workspace()).find(CHANGES))?.userSaved(path, content);
  };

  const undos = [
    ui.onChange(followShown),
    ui.onThreadEvent(({ event }) => UPDATES_CHANGES.has(event.type) && readSoon()),
    changed.add(readSoon),
    () => clearTimeout(timer),
  ];
  const registrations = Disposable.from(
    ...undos.map((undo) => new Disposable(undo)),
    decorations,
    editor.registerTextDocumentContentProvider(VERSION_SCHEME, review),
    editor.onDidSaveTextDocument((document) => recordSave(document).catch(report)),
    editor.onDidChangeTextDocument(({ document }) => decorations.paint(document)),
    languages.registerCodeLensProvider({ scheme: "file" }, decorations),
    window.registerFileDecorationProvider(decorations),
    window.onDidChangeVisibleTextEditors(() => decorations.paint()),
    window.onDidChangeActiveTextEditor(() => decorations.paint()),
  );
  return { review, decorations, registrations };
}
