import {
  CodeLens,
  type CodeLensProvider,
  commands,
  EventEmitter,
  FileDecoration,
  type FileDecorationProvider,
  MarkdownString,
  OverviewRulerLane,
  Range,
  type TextDocument,
  ThemeColor,
  Uri,
  window,
  workspace as editor,
} from "vscode";
import type { ReviewRequest } from "#kernel/contracts/editor";
import { locate, type Location } from "./locate.ts";
import type { WaitingFile } from "./review.ts";

const PERFORM = "sleepycode.review.perform";

interface HunkLocation extends Location {
  file: WaitingFile;
  hunk: string;
}

const lineRange = (line: number): Range => new Range(line, 0, line, 0);
const keyOf = (address: Uri): string => (address.scheme === "file" ? address.fsPath : "");

function request(
  { file: { threadId, turn, path }, hunk }: HunkLocation,
  verb: ReviewRequest["verb"],
): [string, ReviewRequest] {
  return [threadId, { verb, turn, path, hunk }];
}

/** Shows the changes that wait for review, in the editors and the Explorer. */
export class ReviewDecorations implements CodeLensProvider, FileDecorationProvider {
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeCodeLenses = this.changed.event;
  readonly onDidChangeFileDecorations = this.changed.event;
  private readonly style = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("diffEditor.insertedLineBackground"),
    overviewRulerColor: new ThemeColor("editorOverviewRuler.addedForeground"),
    overviewRulerLane: OverviewRulerLane.Left,
  });
  private files = new Map<string, WaitingFile[]>();

  show(waiting: WaitingFile[]): void {
    if (!waiting.length && !this.files.size) return;
    this.files = new Map();
    for (const file of waiting.filter(({ status }) => status !== "deleted")) {
      const key = keyOf(Uri.file(file.absolute));
      this.files.set(key, [...(this.files.get(key) ?? []), file]);
    }
    this.changed.fire(undefined);
    void commands.executeCommand("setContext", "sleepycode.changesToReview", this.files.size > 0);
    this.paint();
  }

  /** All visible editors, or those of a document that was edited. */
  paint(edited?: TextDocument): void {
    if (edited && !this.files.has(keyOf(edited.uri))) return;
    for (const shown of window.visibleTextEditors) {
      const decorations = this.hunksIn(shown.document).flatMap(({ added, removed }) => {
        const hoverMessage = removed.length
          ? new MarkdownString("Before this change:").appendCodeblock(removed.join("\n"), shown.document.languageId)
          : undefined;
        return added.map((line) => ({ range: shown.document.lineAt(line).range, hoverMessage }));
      });
      shown.setDecorations(this.style, decorations);
    }
    const active = window.activeTextEditor?.document.uri;
    void commands.executeCommand(
      "setContext",
      "sleepycode.reviewingFile",
      active !== undefined && this.files.has(keyOf(active)),
    );
  }

  provideCodeLenses(document: TextDocument): CodeLens[] {
    return this.hunksIn(document).flatMap((mark) => {
      const lens = (title: string, verb: ReviewRequest["verb"]): CodeLens =>
        new CodeLens(lineRange(mark.line), { title, command: PERFORM, arguments: request(mark, verb) });
      return [
        lens("Keep", "keep"),
        lens("Undo", "undo"),
        lens(`+${mark.added.length} −${mark.removed.length}`, "diff"),
      ];
    });
  }

  provideFileDecoration(address: Uri): FileDecoration | undefined {
    return this.files.has(keyOf(address))
      ? new FileDecoration("☾", "Changed by SleepyCode, not yet reviewed")
      : undefined;
  }

  async decideAtCursor(verb: "keep" | "undo"): Promise<void> {
    const shown = window.activeTextEditor;
    const marks = shown ? this.hunksIn(shown.document) : [];
    const mark = marks.findLast(({ line }) => line <= (shown?.selection.active.line ?? 0)) ?? marks[0];
    if (mark) await commands.executeCommand(PERFORM, ...request(mark, verb));
  }

  /** Cycles through the changes, file by file. */
  async move(by: 1 | -1): Promise<unknown> {
    const shown = window.activeTextEditor;
    const ordered = <Item>(items: Item[]): Item[] => (by > 0 ? items : items.toReversed());
    const further =
      shown && ordered(this.hunksIn(shown.document)).find(({ line }) => (line - shown.selection.active.line) * by > 0);
    if (further) return window.showTextDocument(shown.document, { selection: lineRange(further.line) });
    const paths = ordered([...this.files.keys()].sort());
    const next = paths.indexOf(shown ? keyOf(shown.document.uri) : "") + 1;
    for (const path of [...paths.slice(next), ...paths.slice(0, next)]) {
      const document = await editor.openTextDocument(path).then(undefined, () => undefined);
      const [first] = document ? ordered(this.hunksIn(document)) : [];
      if (document && first) return window.showTextDocument(document, { selection: lineRange(first.line) });
    }
  }

  dispose(): void {
    this.style.dispose();
    this.changed.dispose();
  }

  private hunksIn(document: TextDocument): HunkLocation[] {
    const files = this.files.get(keyOf(document.uri));
    if (!files) return [];
    const text = document.getText().split(/\r?\n/);
    const marks = files.flatMap((file) =>
      file.hunks.flatMap((hunk) => {
        const location = hunk.kept ? undefined : locate(hunk, text);
        return location ? { ...location, file, hunk: hunk.id } : [];
      }),
    );
    return marks.sort((a, b) => a.line - b.line);
  }
}
