// Draws the pending changes in the text editors.
import {
  type DecorationOptions,
  DecorationRangeBehavior,
  type DecorationRenderOptions,
  MarkdownString,
  OverviewRulerLane,
  Range,
  type TextDocument,
  type TextEditor,
  ThemeColor,
  window,
} from "vscode";
import { asUtf8 } from "#kernel/api";
import type { Hunk } from "#kernel/contracts/changes";
import { type Layout, layOut } from "./layout.ts";
import type { PendingFile, PendingFiles } from "./pending-files.ts";

const MAX_STRUCK_CHARS = 160;
const MAX_HOVER_LINES = 60;
/** VS Code makes a style rule for each struck text. The diff editor shows the rest. */
const MAX_STRUCK = 300;

export interface Mark extends Layout {
  file: PendingFile;
  hunk: Hunk;
}

const laidOut = new WeakMap<PendingFile, { lines: number; marks: Mark[] }>();

/** A document that has not loaded the file's latest text gets no marks, since they would be on the wrong lines. */
export function marksIn(pending: PendingFiles, document: TextDocument): Mark[] {
  const marks = pending.at(document.uri).flatMap((file) => {
    const found = laidOut.get(file) ?? {
      lines: file.hunks.length && file.after ? asUtf8(file.after).toString("latin1").split("\n").length : 0,
      marks: file.hunks.map((hunk) => ({ ...layOut(hunk), file, hunk })),
    };
    laidOut.set(file, found);
    return found.lines === document.lineCount ? found.marks : [];
  });
  return marks.sort((one, other) => one.line - other.line);
}

const color = (id: string): ThemeColor => new ThemeColor(id);
const removalLine = (borderWidth: string): DecorationRenderOptions => ({
  isWholeLine: true,
  borderWidth,
  borderStyle: "solid",
  borderColor: color("editorGutter.deletedBackground"),
  overviewRulerColor: color("editorOverviewRuler.deletedForeground"),
  overviewRulerLane: OverviewRulerLane.Left,
});
const STRUCK = {
  color: color("descriptionForeground"),
  backgroundColor: color("diffEditor.removedTextBackground"),
  textDecoration: "line-through",
};
const STYLES = {
  added: {
    isWholeLine: true,
    backgroundColor: color("diffEditor.insertedLineBackground"),
    // High-contrast themes have no background for this.
    borderWidth: "0 0 0 2px",
    borderStyle: "solid",
    borderColor: color("editorGutter.addedBackground"),
    overviewRulerColor: color("editorOverviewRuler.addedForeground"),
    overviewRulerLane: OverviewRulerLane.Left,
  },
  words: { backgroundColor: color("diffEditor.insertedTextBackground") },
  struckWords: { before: STRUCK },
  struckLines: { after: { ...STRUCK, margin: "0 0 0 2em" }, rangeBehavior: DecorationRangeBehavior.OpenOpen },
  gaps: removalLine("2px 0 0"),
  gapAtEnd: removalLine("0 0 2px"),
} satisfies Record<string, DecorationRenderOptions>;

function hoverOf({ hunk }: Mark): MarkdownString | undefined {
  if (!hunk.lines.some((line) => line.startsWith("-"))) return undefined;
  return new MarkdownString().appendCodeblock(hunk.lines.slice(0, MAX_HOVER_LINES).join("\n"), "diff");
}

function decorationsOf(marks: Mark[], document: TextDocument): Record<keyof typeof STYLES, DecorationOptions[]> {
  const lineAt = (line: number): Range => document.lineAt(Math.min(line, document.lineCount - 1)).range;
  const whole = (linesOf: (mark: Mark) => number[]): DecorationOptions[] =>
    marks.flatMap((mark) => {
      const hoverMessage = hoverOf(mark);
      return linesOf(mark).map((line) => ({ range: lineAt(line), hoverMessage }));
    });
  const struck = marks.flatMap((mark) => mark.struck).slice(0, MAX_STRUCK);
  const shown = (text: string): { contentText: string } => ({
    contentText: (text.length > MAX_STRUCK_CHARS ? `${text.slice(0, MAX_STRUCK_CHARS)}…` : text).replace(
      /\s/g,
      "\u00a0",
    ),
  });
  return {
    added: whole(({ added }) => added),
    words: marks
      .flatMap(({ words }) => words)
      .map(({ line, start, end }) => ({ range: new Range(line, start, line, end) })),
    struckWords: struck.flatMap(({ line, column, text }) =>
      column === undefined
        ? []
        : { range: new Range(line, column, line, column), renderOptions: { before: shown(text) } },
    ),
    struckLines: struck.flatMap(({ line, column, text }) => {
      const { end } = lineAt(line);
      return column === undefined ? { range: new Range(end, end), renderOptions: { after: shown(text.trim()) } } : [];
    }),
    gaps: whole(({ gaps }) => gaps.filter((line) => line < document.lineCount)),
    gapAtEnd: whole(({ gaps }) => gaps.filter((line) => line >= document.lineCount)),
  };
}

export class Marks {
  private readonly types = Object.entries(STYLES).map(([name, style]) => ({
    name: name as keyof typeof STYLES,
    type: window.createTextEditorDecorationType(style),
  }));
  private readonly painted = new WeakSet<TextEditor>();

  constructor(private readonly pending: PendingFiles) {}

  paint(): void {
    for (const shown of window.visibleTextEditors) {
      // An editor that is part of a diff has no column. The diff shows the changes by itself.
      const marks = shown.viewColumn === undefined ? [] : marksIn(this.pending, shown.document);
      if (marks.length) this.painted.add(shown);
      else if (!this.painted.delete(shown)) continue;
      const decorations = decorationsOf(marks, shown.document);
      for (const { name, type } of this.types) shown.setDecorations(type, decorations[name]);
    }
  }

  dispose(): void {
    for (const { type } of this.types) type.dispose();
  }
}
