import { commands } from "vscode";
import { codeOf, Queue } from "#kernel/api";
import { CHANGES, type ChangedFile, type Changes } from "#kernel/contracts/changes";
import type { EditorUi, PendingChanges, ReviewedFile, ReviewRequest, TurnChanges } from "#kernel/contracts/editor";
import { pathLabel, withMovesOnce } from "#kernel/contracts/moves";
import type { Session } from "#kernel/contracts/sessions";
import type { Diffs } from "./diffs.ts";
import type { PendingFiles } from "./pending-files.ts";

/** What a second click on the same button leads to. */
const ALREADY_DONE = new Set(["usage.no-hunk", "undo.nothing"]);

function forPage(file: ChangedFile, { kept, hunks } = file): ReviewedFile {
  const { path, movedFrom, recreated, status, added, removed, opaque, doubt } = file;
  const shown = hunks.map((hunk) => ({ ...hunk, kept }));
  return { path, movedFrom, recreated, status, added, removed, opaque, doubt, kept, hunks: shown };
}

/** Turns clicks into the engine's review commands. */
export class Review {
  /** A thread allows one undo at a time, and clicks come faster. */
  private readonly decisions = new Queue();

  constructor(
    private readonly ui: EditorUi,
    private readonly pending: PendingFiles,
    private readonly diffs: Diffs,
  ) {}

  async changesAt(session: Session, seq: number): Promise<TurnChanges | undefined> {
    const { thread } = session;
    const changes = await this.changesOf(session);
    const found = changes?.history(thread).findLast((each) => each.seq <= seq);
    if (!changes || !found) return undefined;
    const { turn, steps } = found;
    const states = await changes.reviewStates?.(thread, turn);
    const files = withMovesOnce(await changes.files(thread, { turn })).map((file) => ({
      ...forPage(file),
      state: states?.[file.path],
    }));
    const remaining = new Set(files.flatMap(({ path, movedFrom }) => [path, movedFrom]));
    const redoable = new Set(changes.redoable?.(thread, turn));
    const undone = withMovesOnce(steps.flatMap((step) => step.files)).flatMap((file) => {
      if (!redoable.has(file.path)) return [];
      return remaining.has(file.path) ? `part of ${file.path}` : pathLabel(file);
    });
    const uncovered = steps.flatMap((step) => step.uncovered);
    return files.length || undone.length || uncovered.length
      ? { turn, files, undone: [...new Set(undone)], uncovered }
      : undefined;
  }

  async pendingOf(session: Session, withHunks: string[]): Promise<PendingChanges> {
    const { files, kept } = await this.pending.of(session);
    return {
      files: files.map((file) => forPage(file, withHunks.includes(file.path) ? file : { ...file, hunks: [] })),
      kept,
      undone: (await this.changesOf(session))?.redoable?.(session.thread) ?? [],
    };
  }

  async perform(session: Session, request: ReviewRequest): Promise<void> {
    const { verb, turn, path } = request;
    if (verb === "sourceControl") return commands.executeCommand("workbench.view.scm");
    if (verb === "diff") return this.diffs.open(session, turn, path);
    if (verb === "restore") return this.restore(session, turn ?? 1);
    try {
      if (verb === "stage" || verb === "commit") await this.run(session, request);
      else await this.decisions.run(() => this.run(session, request));
    } catch (error) {
      if (turn !== undefined || !ALREADY_DONE.has(codeOf(error) ?? "")) throw error;
    } finally {
      this.pending.refresh();
    }
  }

  private async changesOf(session: Session): Promise<Changes | undefined> {
    return session.thread.events.some(({ type }) => type === "changes")
      ? (await this.ui.workspace(session)).find(CHANGES)
      : undefined;
  }

  private async restore(session: Session, turn: number): Promise<void> {
    const files = (await (await this.changesOf(session))?.files(session.thread, { turn, onward: true })) ?? [];
    const detail = [
      "This also undoes the later turns, and changes that you kept. Your own edits stay, and you can redo it.",
      "",
      ...withMovesOnce(files).map(pathLabel),
    ].join("\n");
    if (
      await this.ui.withDialogs((dialogs) =>
        dialogs.confirm("Restore these files to how they were before this turn?", detail),
      )
    )
      await this.perform(session, { verb: "undo", turn, onward: true });
  }

  private async run(session: Session, { verb, turn, path, hunk, onward }: ReviewRequest): Promise<void> {
    const which = turn === undefined ? (verb === "keep" || verb === "undo") && "--pending" : `--turn=${turn}`;
    const options = [which, path && `--file=${path}`, hunk && `--hunk=${hunk}`, onward && "--onward"].filter(
      (option) => typeof option === "string",
    );
    // A keep, undo or redo that fully succeeds is shown in the list, and needs no message.
    if (verb === "undo" || verb === "redo") {
      const { text, actions, exitCode, json } = await this.ui.callCommand([verb, ...options], session);
      if (text && (exitCode || json.notCovered.length || json.unstaged || json.stillStaged))
        this.ui.notify(text, actions);
    } else {
      const { text, actions, exitCode } = await this.ui.callCommand([verb, ...options], session);
      if (text && (exitCode || verb !== "keep")) this.ui.notify(text, actions);
    }
  }
}
