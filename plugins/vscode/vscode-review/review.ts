import { basename, join } from "node:path";
import { commands, type TextDocumentContentProvider, Uri } from "vscode";
import { asUtf8, type Listeners } from "#kernel/api";
import { CHANGES, type Changes, type HistoryTurn } from "#kernel/contracts/changes";
import type { EditorUi, ReviewedFile, ReviewRequest, TurnChanges } from "#kernel/contracts/editor";
import { pathLabel, withMovesOnce } from "#kernel/contracts/moves";
import type { Session } from "#kernel/contracts/sessions";
import type { KeptHunks } from "./kept-hunks.ts";

export const VERSION_SCHEME = "sleepycode-version";
/** Older turns keep their cards, but are not marked in the editor. */
const MARKED_TURNS = 20;

export interface WaitingFile extends ReviewedFile {
  threadId: string;
  turn: number;
  absolute: string;
}

const filesOf = ({ steps }: HistoryTurn): HistoryTurn["steps"][number]["files"] => steps.flatMap(({ files }) => files);

/** Turns clicks into the engine's review commands. */
export class Review implements TextDocumentContentProvider {
  constructor(
    private readonly ui: EditorUi,
    private readonly keptHunks: KeptHunks,
    private readonly changed: Listeners,
  ) {}

  async changesAt(session: Session, seq: number): Promise<TurnChanges | undefined> {
    const found = (await this.history(session)).findLast((each) => each.seq <= seq);
    if (!found) return undefined;
    const files = await this.files(session, found.turn);
    const remaining = new Set(files.flatMap(({ path, movedFrom }) => [path, movedFrom]));
    const undone = withMovesOnce(filesOf(found)).flatMap((file) =>
      file.undone && !remaining.has(file.path) ? pathLabel(file) : [],
    );
    const uncovered = found.steps.flatMap((step) => step.uncovered);
    return files.length || undone.length || uncovered.length
      ? { turn: found.turn, files, undone: [...new Set(undone)], uncovered }
      : undefined;
  }

  /** The files with changes that are neither kept nor undone. */
  async waiting(session: Session): Promise<WaitingFile[]> {
    const { root } = await this.ui.workspace();
    const turns = (await this.history(session)).filter((each) =>
      filesOf(each).some(({ kept, undone }) => !kept && !undone),
    );
    const lists = turns.slice(-MARKED_TURNS).map(async ({ turn }) =>
      (await this.files(session, turn)).map((file) => ({
        ...file,
        turn,
        threadId: session.thread.id,
        absolute: join(root, file.path),
      })),
    );
    return (await Promise.all(lists)).flat().filter(({ kept }) => !kept);
  }

  async perform(session: Session, request: ReviewRequest): Promise<void> {
    const { verb, turn, path, hunk } = request;
    if (verb === "sourceControl") return commands.executeCommand("workbench.view.scm");
    if (verb === "diff") return this.openDiff(session, turn, path ?? "");
    if (verb === "restore") return this.restore(session, turn);
    if (verb === "keep" && hunk) await this.keptHunks.add(session.thread.id, request);
    else await this.run(session, request);
    if (!hunk) return;
    const [file] = await this.files(session, turn, path);
    if (file && !file.kept && file.hunks.every(({ kept }) => kept))
      await this.run(session, { verb: "keep", turn, path });
    this.changed.tell();
  }

  /** The address says all that is needed, so a diff that VS Code restores with the window still has its text. */
  async provideTextDocumentContent({ path, query }: Uri): Promise<string> {
    const [threadId, turn, side] = JSON.parse(query) as [string, number, "before" | "after"];
    const { thread } = await this.ui.sessionOf(threadId);
    const [file] = withMovesOnce((await (await this.changes())?.files(thread, { turn, path: path.slice(1) })) ?? []);
    const content = side === "before" ? (file?.beforeMove ?? file?.before) : file?.after;
    return content ? asUtf8(content).toString() : "";
  }

  private async changes(): Promise<Changes | undefined> {
    return (await this.ui.workspace()).find(CHANGES);
  }

  private async history({ thread }: Session): Promise<HistoryTurn[]> {
    return thread.events.some(({ type }) => type === "changes") ? ((await this.changes())?.history(thread) ?? []) : [];
  }

  private async files({ thread }: Session, turn: number, path?: string): Promise<ReviewedFile[]> {
    const files = (await (await this.changes())?.files(thread, { turn, path })) ?? [];
    return withMovesOnce(files).map(({ before: _before, after: _after, beforeMove: _beforeMove, ...file }) => ({
      ...file,
      hunks: file.hunks.map((hunk) => ({
        ...hunk,
        kept: file.kept || this.keptHunks.has(thread.id, { turn, path: file.path, hunk: hunk.id }),
      })),
    }));
  }

  private async openDiff(session: Session, turn: number, path: string): Promise<void> {
    const { thread } = session;
    const [file = { path, movedFrom: undefined }] = await this.files(session, turn, path);
    // The last number keeps VS Code from showing the text that it read before a hunk was undone.
    const side = (name: string, at: string): Uri =>
      Uri.from({
        scheme: VERSION_SCHEME,
        path: `/${at}`,
        query: JSON.stringify([thread.id, turn, name, thread.events.length]),
      });
    const title = `${file.movedFrom ? pathLabel(file) : basename(path)} (turn ${turn})`;
    await commands.executeCommand(
      "vscode.diff",
      side("before", file.movedFrom ?? path),
      side("after", file.path),
      title,
    );
  }

  private async restore(session: Session, turn: number): Promise<void> {
    const files = (await (await this.changes())?.files(session.thread, { turn, onward: true })) ?? [];
    const detail = [
      "Your own edits are kept. To reverse this, type /redo in the chat.",
      "",
      ...withMovesOnce(files).map(pathLabel),
    ].join("\n");
    if (
      await this.ui.withDialogs((dialogs) =>
        dialogs.confirm("Restore these files to how they were before this turn?", detail),
      )
    )
      await this.run(session, { verb: "undo", turn, onward: true });
  }

  private async run(session: Session, { verb, turn, path, hunk, onward }: ReviewRequest): Promise<void> {
    const options = [`--turn=${turn}`, path && `--file=${path}`, hunk && `--hunk=${hunk}`, onward && "--onward"].filter(
      (option) => typeof option === "string",
    );
    // A keep, undo or redo that fully succeeds is shown on the card, and needs no message.
    if (verb === "undo" || verb === "redo") {
      const { text, actions, exitCode, json } = await this.ui.callCommand([verb, ...options], session);
      if (text && (exitCode || json.notCovered.length)) this.ui.notify(text, actions);
    } else {
      const { text, actions, exitCode } = await this.ui.callCommand([verb, ...options], session);
      if (text && (exitCode || verb !== "keep")) this.ui.notify(text, actions);
    }
  }
}
