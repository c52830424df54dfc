// The ways to decide on pending changes from an editor, and the Explorer's badges.
import {
  CodeLens,
  type CodeLensProvider,
  commands,
  EventEmitter,
  FileDecoration,
  type FileDecorationProvider,
  Location,
  Range,
  type TextDocument,
  Uri,
  window,
  workspace as editor,
} from "vscode";
import type { ReviewRequest } from "#kernel/contracts/editor";
import { reviewedAddress } from "./diffs.ts";
import { type Mark, marksIn } from "./marks.ts";
import { keyOf, type PendingFile, type PendingFiles } from "./pending-files.ts";

const PERFORM = "sleepycode.review.perform";
const MAX_LENS_CHARS = 80;

type Decision = "keep" | "undo";

const lineRange = (line: number): Range => new Range(line, 0, line, 0);

function request({ session, path }: PendingFile, verb: ReviewRequest["verb"], hunk?: string): [string, ReviewRequest] {
  return [session.thread.id, { verb, path, hunk }];
}

/** Names the removed lines that could not be drawn, and opens them in place. */
function removedLens({ file, hunk, hidden, line }: Mark, { uri }: TextDocument): CodeLens {
  const first = hidden.find((text) => text.trim())?.trim() ?? "";
  // In a title, `$(name)` would be drawn as an icon.
  const text = first.slice(0, MAX_LENS_CHARS).replaceAll("$(", "$\u200b(");
  const count = hidden.length === 1 ? "1 line" : `${hidden.length} lines`;
  const context = (lines: string[]): number => lines.findIndex((each) => !each.startsWith(" "));
  const [start, end] = [context(hunk.lines), hunk.oldLines - context(hunk.lines.toReversed())];
  const old = new Location(reviewedAddress(file), new Range(hunk.oldStart - 1 + start, 0, hunk.oldStart - 1 + end, 0));
  return new CodeLens(lineRange(line), {
    title: `$(diff-removed)\u00a0Removed ${count}${text && `: ${text}`}${text && text.length < hidden.join("").trim().length ? " …" : ""}`,
    tooltip: "Show the earlier lines here",
    command: "editor.action.peekLocations",
    arguments: [uri, lineRange(Math.max(0, line - 1)).start, [old], "peek"],
  });
}

export class Controls implements CodeLensProvider, FileDecorationProvider {
  private readonly lensesChanged = new EventEmitter<undefined>();
  private readonly badgesChanged = new EventEmitter<undefined>();
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  readonly onDidChangeFileDecorations = this.badgesChanged.event;
  private badged = "";
  private isReviewingFile = false;

  constructor(private readonly pending: PendingFiles) {}

  refresh(): void {
    const keys = this.pending.keys.join("\n");
    if (keys || this.badged) this.lensesChanged.fire(undefined);
    if (keys !== this.badged) {
      this.badged = keys;
      this.badgesChanged.fire(undefined);
      void commands.executeCommand("setContext", "sleepycode.changesToReview", keys !== "");
    }
    const active = window.activeTextEditor?.document.uri;
    if (this.isReviewingFile === (active !== undefined && this.pending.at(active).length > 0)) return;
    this.isReviewingFile = !this.isReviewingFile;
    void commands.executeCommand("setContext", "sleepycode.reviewingFile", this.isReviewingFile);
  }

  async provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
    return (await this.marksIn(document)).flatMap((mark) => {
      const { file, hunk, hidden } = mark;
      const lens = (title: string, verb: ReviewRequest["verb"]): CodeLens =>
        new CodeLens(lineRange(mark.line), { title, command: PERFORM, arguments: request(file, verb, hunk.id) });
      return [
        lens("$(check)\u00a0Keep", "keep"),
        lens("$(discard)\u00a0Undo", "undo"),
        hidden.length ? removedLens(mark, document) : lens("$(diff)\u00a0Diff", "diff"),
      ];
    });
  }

  provideFileDecoration(address: Uri): FileDecoration | undefined {
    return this.pending.at(address).length
      ? new FileDecoration("☾", "Changed by SleepyCode, not yet reviewed")
      : undefined;
  }

  async decideAtCursor(verb: Decision): Promise<void> {
    const shown = window.activeTextEditor;
    const marks = shown ? await this.marksIn(shown.document) : [];
    const mark = marks.findLast(({ line }) => line <= (shown?.selection.active.line ?? 0)) ?? marks[0];
    if (mark) await commands.executeCommand(PERFORM, ...request(mark.file, verb, mark.hunk.id));
  }

  /** `given` is the tab whose title bar has the button. In a multi-file diff, the file with the cursor is meant. */
  async decideFile(verb: Decision, given: unknown): Promise<void> {
    const address = given instanceof Uri && given.scheme === "file" ? given : window.activeTextEditor?.document.uri;
    await this.pending.fresh();
    for (const file of address ? this.pending.at(address) : [])
      await commands.executeCommand(PERFORM, ...request(file, verb));
  }

  /** Cycles through the changes, file by file. */
  async move(by: 1 | -1): Promise<unknown> {
    const shown = window.activeTextEditor;
    const ordered = <Item>(items: Item[]): Item[] => (by > 0 ? items : items.toReversed());
    const lineOf = ({ line }: Mark, { lineCount }: TextDocument): number => Math.min(line, lineCount - 1);
    const further =
      shown &&
      ordered(await this.marksIn(shown.document)).find(
        (mark) => (lineOf(mark, shown.document) - shown.selection.active.line) * by > 0,
      );
    if (further) return window.showTextDocument(shown.document, { selection: lineRange(further.line) });
    const paths = ordered(this.pending.keys.sort());
    const next = paths.indexOf(shown ? keyOf(shown.document.uri) : "") + 1;
    for (const path of [...paths.slice(next), ...paths.slice(0, next)]) {
      const document = await editor.openTextDocument(path).then(undefined, () => undefined);
      const [first] = document ? ordered(await this.marksIn(document)) : [];
      if (document && first) return window.showTextDocument(document, { selection: lineRange(first.line) });
    }
  }

  dispose(): void {
    this.lensesChanged.dispose();
    this.badgesChanged.dispose();
  }

  private async marksIn(document: TextDocument): Promise<Mark[]> {
    await this.pending.fresh();
    return marksIn(this.pending, document);
  }
}
