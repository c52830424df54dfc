import { readFileSync, realpathSync } from "node:fs";
import {
  Disposable,
  languages,
  type Memento,
  RelativePattern,
  type TextDocument,
  Uri,
  window,
  workspace as editor,
} from "vscode";
import type { Listeners } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import type { AgentSaves, EditorUi } from "#kernel/contracts/editor";
import { GIT } from "#kernel/contracts/git";
import type { Workspace } from "#kernel/contracts/kernel";
import { Controls } from "./controls.ts";
import { Diffs, VERSION_SCHEME } from "./diffs.ts";
import { Marks } from "./marks.ts";
import { PendingFiles } from "./pending-files.ts";
import { Review } from "./review.ts";
import { moveKeepsToLog, storedKeeps } from "./stored-keeps.ts";

const UPDATES_CHANGES = new Set(["changes", "changes-void", "changes-kept", "undo", "redo", "user", "run-end"]);

export interface StartedReview {
  review: Review;
  controls: Controls;
  registrations: Disposable;
}

function watch(folder: string, pattern: string, listener: (address: Uri) => void): Disposable {
  const watcher = editor.createFileSystemWatcher(new RelativePattern(Uri.file(folder), pattern));
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(listener);
  return watcher;
}

/** Other programs change the files, and commit them. Git notes each commit in `logs/HEAD`. */
async function watchWorkspace(workspace: Workspace, pending: PendingFiles): Promise<Disposable> {
  const query = ["rev-parse", "--path-format=absolute", "--git-path", "logs"];
  const logs = await (await workspace.find(GIT))?.run(query).catch(() => undefined);
  return Disposable.from(
    watch(workspace.root, "**", (address) => pending.fileChanged(address)),
    ...(logs ? [watch(logs.text, "HEAD", () => pending.refresh())] : []),
  );
}

/** Registers the review's providers and listeners with the editor. */
export function startReview(
  ui: EditorUi,
  agentSaves: AgentSaves,
  workspaceState: Memento,
  changed: Listeners,
): StartedReview {
  const report = (error: unknown): void => ui.report(error);
  const pending = new PendingFiles(ui);
  const [marks, controls, diffs] = [new Marks(pending), new Controls(pending), new Diffs(ui, pending)];

  diffs.closeRestored().catch(report);

  let shownIds = "";
  const watching = new Map<Workspace, Promise<Disposable>>();
  const watchOnly = (wanted: Workspace[]): void => {
    for (const [workspace, watchers] of watching)
      if (!wanted.includes(workspace) && watching.delete(workspace))
        watchers.then((each) => void each.dispose(), report);
    for (const workspace of wanted)
      if (!watching.has(workspace)) watching.set(workspace, watchWorkspace(workspace, pending));
  };
  const followShown = async (): Promise<void> => {
    const sessions = ui.shownSessions();
    const ids = sessions.map(({ thread }) => thread.id).join();
    if (ids === shownIds) return;
    shownIds = ids;
    pending.refresh();
    if (!sessions.length) return;
    const workspace = await ui.workspace();
    watchOnly([workspace, ...(await Promise.all(sessions.map((session) => ui.workspace(session))))]);
    for (const session of sessions.filter((each) => storedKeeps(workspaceState, each).length)) {
      const changes = await workspace.find(CHANGES);
      if (changes) await moveKeepsToLog(workspaceState, session, changes);
    }
  };
  followShown().catch(report);

  // A command that runs meanwhile must not be credited with what the user saves.
  const recordSave = async ({ uri }: TextDocument): Promise<void> => {
    if (uri.scheme !== "file") return;
    const path = realpathSync.native(uri.fsPath);
    if (agentSaves.includes(path)) return;
    const content = readFileSync(path);
    for (const workspace of new Set([await ui.workspace(), ...watching.keys()]))
      (await workspace.find(CHANGES))?.userSaved(path, content);
  };

  // An edit is logged before it is made, so its result is the sign that the file has changed.
  const editing = new Set<string | undefined>();
  const undos = [
    ui.onChange(() => void followShown().catch(report)),
    ui.onThreadEvent(({ event }) => {
      if (event.type === "changes" && !event.observed) editing.add(event.callId);
      if (UPDATES_CHANGES.has(event.type) || (event.type === "tool-result" && editing.delete(event.callId)))
        pending.refresh();
    }),
    pending.changed.add(() => {
      marks.paint();
      controls.refresh();
      diffs.refresh();
      changed.tell();
    }),
    () => watchOnly([]),
  ];
  const registrations = Disposable.from(
    ...undos.map((undo) => new Disposable(undo)),
    pending,
    marks,
    controls,
    diffs,
    editor.registerTextDocumentContentProvider(VERSION_SCHEME, diffs),
    editor.onDidSaveTextDocument((document) => recordSave(document).catch(report)),
    editor.onDidChangeTextDocument(({ document }) => pending.fileChanged(document.uri)),
    editor.onDidCloseTextDocument(({ uri }) => pending.fileChanged(uri)),
    languages.registerCodeLensProvider({ scheme: "file" }, controls),
    window.registerFileDecorationProvider(controls),
    window.onDidChangeVisibleTextEditors(() => marks.paint()),
    window.onDidChangeActiveTextEditor(() => controls.refresh()),
  );
  return { review: new Review(ui, pending, diffs), controls, registrations };
}
