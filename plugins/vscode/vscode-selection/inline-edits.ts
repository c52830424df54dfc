import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import {
  commands,
  Disposable,
  EndOfLine,
  EventEmitter,
  Range,
  type Tab,
  TabInputTextDiff,
  type TextDocument,
  type TextDocumentContentProvider,
  Uri,
  window,
  workspace as editor,
  WorkspaceEdit,
} from "vscode";
import { codeOf, messageOf, SleepyError } from "#kernel/api";
import { CODE_ASSIST, NO_CODE, type Rewrite } from "#kernel/contracts/code-assist";
import type { EditorUi } from "#kernel/contracts/editor";
import { linesIn } from "#kernel/contracts/text-places";
import { activeEditor } from "./active-editor.ts";
import { moved, type Span } from "./tracked-span.ts";

const SCHEME = "sleepycode-edit";

interface Edit {
  document: TextDocument;
  /** Follows the user's typing elsewhere in the file. */
  span: Span;
  /** These three are the file as it was at the first instruction. */
  before: string;
  selected: string;
  after: string;
  steps: NonNullable<Rewrite["earlier"]>;
  /** The last step's result, with the file's line endings. */
  proposed?: string;
}

const idOf = ({ input }: Tab): string | undefined =>
  input instanceof TabInputTextDiff && input.modified.scheme === SCHEME ? input.modified.query : undefined;
const withLineFeeds = (text: string): string => text.replaceAll("\r\n", "\n");
const sideOf = (id: string, { document }: Edit, fragment: "0" | "1"): Uri =>
  document.uri.with({ scheme: SCHEME, query: id, fragment });
const noEdit = (verb: string): SleepyError =>
  new SleepyError({
    code: "editor.no-edit",
    problem: `There is no suggested edit to ${verb}.`,
    next: 'Run "SleepyCode: Edit with Selection" first.',
  });

/** Each edit waits as a read-only diff, and is dropped when its tab closes. */
export class InlineEdits implements TextDocumentContentProvider {
  private readonly edits = new Map<string, Edit>();
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;
  private readonly listeners = Disposable.from(
    this.changes,
    editor.registerTextDocumentContentProvider(SCHEME, this),
    editor.onDidChangeTextDocument(({ document, contentChanges }) => {
      for (const edit of this.edits.values())
        if (edit.document === document) edit.span = moved(edit.span, contentChanges);
    }),
    window.tabGroups.onDidChangeTabs(({ closed }) => {
      for (const id of closed.flatMap((tab) => idOf(tab) ?? [])) if (!this.tabsOf(id).length) this.forget(id);
    }),
  );

  constructor(private readonly ui: EditorUi) {}

  provideTextDocumentContent({ query, fragment }: Uri): string {
    const edit = this.edits.get(query);
    return edit ? edit.before + ((fragment === "1" ? edit.proposed : undefined) ?? edit.selected) + edit.after : "";
  }

  /** With nothing selected, it uses the cursor's line. In the diff of a suggested edit, it refines that edit. */
  async propose(): Promise<void> {
    await this.ui.workspace();
    const { document, selection } = activeEditor();
    if (document.uri.scheme === SCHEME) return this.refine(document.uri);
    if (document.uri.scheme !== "file")
      throw new SleepyError({
        code: "editor.no-file",
        problem: "This text is not a file on disk.",
        next: "Save it first.",
      });
    const range = selection.isEmpty ? document.lineAt(selection.start.line).range : selection;
    const [start, end, whole] = [document.offsetAt(range.start), document.offsetAt(range.end), document.getText()];
    const [before, selected, after] = [whole.slice(0, start), whole.slice(start, end), whole.slice(end)];
    const edit: Edit = { document, span: { start, end }, before, selected, after, steps: [] };
    const id = randomUUID();
    this.edits.set(id, edit);
    try {
      await this.ask(id, edit, "How should the selection change?");
    } finally {
      if (edit.proposed === undefined) this.forget(id);
    }
  }

  async refine(clicked: unknown): Promise<void> {
    const id = this.targetId(clicked);
    const edit = this.edits.get(id);
    if (edit?.proposed === undefined) throw noEdit("refine");
    await this.ask(id, edit, "How should the suggested edit change?");
  }

  /** The change is the user's own: it stays unsaved, and the editor's undo reverses it. */
  async accept(clicked: unknown): Promise<void> {
    const id = this.targetId(clicked);
    const edit = this.edits.get(id);
    if (edit?.proposed === undefined) {
      await this.close(id);
      throw noEdit("accept");
    }
    const document = await editor.openTextDocument(edit.document.uri);
    const range = new Range(document.positionAt(edit.span.start), document.positionAt(edit.span.end));
    const change = new WorkspaceEdit();
    change.replace(document.uri, range, edit.proposed);
    if (document.getText(range) !== edit.selected || !(await editor.applyEdit(change)))
      throw new SleepyError({
        code: "file.changed",
        problem: "The edit was not applied, because the selected text has changed since it was suggested.",
        next: "Copy from the diff, or reject it and ask again.",
      });
    await this.close(id);
    await window.showTextDocument(document);
  }

  reject(clicked: unknown): Promise<void> {
    return this.close(this.targetId(clicked));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async ask(id: string, edit: Edit, prompt: string): Promise<void> {
    const instruction = await window.showInputBox({ prompt, ignoreFocusOut: true });
    if (!instruction?.trim()) return;
    let hasMovedOn = false;
    const listener = window.onDidChangeTextEditorSelection(({ kind }) => (hasMovedOn ||= kind !== undefined));
    const result = await this.rewrite(edit, instruction).finally(() => void listener.dispose());
    if (result === undefined || !this.edits.has(id)) return;
    if (result === (edit.steps.at(-1)?.result ?? withLineFeeds(edit.selected)))
      return this.ui.notify("The model suggested no change.");
    edit.steps.push({ instruction, result });
    edit.proposed = edit.document.eol === EndOfLine.CRLF ? result.replaceAll("\n", "\r\n") : result;
    this.changes.fire(sideOf(id, edit, "1"));
    await commands.executeCommand("setContext", "sleepycode.editPending", true);
    if (!hasMovedOn) return this.show(id, edit);
    // The diff would take the place of the editor that the user is typing in.
    void window
      .showInformationMessage("The suggested edit is ready.", "Show Diff")
      .then((clicked) => (clicked && this.edits.has(id) ? this.show(id, edit) : undefined));
  }

  /** Undefined if the user cancels, or if the model answers in words. */
  private async rewrite(edit: Edit, instruction: string): Promise<string | undefined> {
    const assist = await (await this.ui.workspace()).get(CODE_ASSIST);
    const request = {
      path: edit.document.uri.fsPath,
      before: withLineFeeds(edit.before),
      selected: withLineFeeds(edit.selected),
      after: withLineFeeds(edit.after),
      instruction,
      earlier: edit.steps,
      session: await this.ui.session(),
    };
    return this.ui.withDialogs(async (dialogs, signal) => {
      dialogs.progress("Editing the selection…");
      return assist.rewrite(request, signal).catch((error: unknown) => {
        if (codeOf(error) === NO_CODE) this.ui.notify(messageOf(error));
        else if (!signal.aborted) throw error;
        return undefined;
      });
    });
  }

  private async show(id: string, edit: Edit): Promise<void> {
    const line = linesIn(edit.before).length - 1;
    const options = { preview: false, selection: new Range(line, 0, line, 0) };
    const title = `${basename(edit.document.uri.fsPath)} (suggested edit)`;
    await commands.executeCommand("vscode.diff", sideOf(id, edit, "0"), sideOf(id, edit, "1"), title, options);
  }

  /** The one that was clicked, else the one in view, else the newest. */
  private targetId(clicked: unknown): string {
    if (clicked instanceof Uri && clicked.scheme === SCHEME) return clicked.query;
    const { activeTab } = window.tabGroups.activeTabGroup;
    return (activeTab && idOf(activeTab)) ?? [...this.edits].findLast(([, { steps }]) => steps.length)?.[0] ?? "";
  }

  private tabsOf(id: string): Tab[] {
    return window.tabGroups.all.flatMap(({ tabs }) => tabs).filter((tab) => idOf(tab) === id);
  }

  private async close(id: string): Promise<void> {
    this.forget(id);
    await window.tabGroups.close(this.tabsOf(id));
  }

  private forget(id: string): void {
    this.edits.delete(id);
    const isAnyLeft = [...this.edits.values()].some(({ steps }) => steps.length);
    void commands.executeCommand("setContext", "sleepycode.editPending", isAnyLeft);
  }
}
