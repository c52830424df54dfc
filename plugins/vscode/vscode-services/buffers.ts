import { readFileSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import {
  EndOfLine,
  Range,
  type TextDocument,
  TextEditorSelectionChangeKind,
  Uri,
  window,
  workspace,
  WorkspaceEdit,
} from "vscode";
import { holds, ifPresent, replaceFile, SleepyError } from "#kernel/api";
import type { AgentSaves } from "#kernel/contracts/editor";
import type { EditorBuffers } from "#kernel/contracts/files";
import type { FileDelete, FileWrite } from "#kernel/contracts/tools";
import { isWindowGone } from "./window-gone.ts";

const SAVE_ACTIONS = [
  "editor.formatOnSave",
  "files.trimTrailingWhitespace",
  "files.trimFinalNewlines",
  "files.insertFinalNewline",
];

/** A document may have been opened through a link; the engine's paths have links resolved. */
const isAt = (uri: Uri, absolute: string): boolean =>
  uri.scheme === "file" && (ifPresent(() => realpathSync.native(uri.fsPath)) ?? uri.fsPath) === absolute;

function openDocument(absolute: string): TextDocument | undefined {
  const matches = workspace.textDocuments.filter(({ uri }) => isAt(uri, absolute));
  return matches.find(({ isDirty }) => isDirty) ?? matches[0];
}

/** VS Code does not give the bytes of a notebook's unsaved cells, and cannot merge them with a change on disk. */
function refuseUnsavedNotebook(absolute: string): void {
  if (!workspace.notebookDocuments.some(({ uri, isDirty }) => isDirty && isAt(uri, absolute))) return;
  throw new SleepyError({
    code: "file.not-saved",
    problem: `${absolute} was not changed, because it has unsaved changes in the notebook editor.`,
    next: "Ask the user to save it, then read it again.",
  });
}

/** The address that a tab has, also where the window opened its folder through a link. */
function addressOf(absolute: string): Uri {
  for (const { uri } of workspace.workspaceFolders ?? []) {
    const root = ifPresent(() => realpathSync.native(uri.fsPath));
    if (root && holds(root, absolute)) return Uri.joinPath(uri, relative(root, absolute));
  }
  return Uri.file(absolute);
}

async function bytesOf({ encoding }: TextDocument, text: string): Promise<Buffer> {
  return Buffer.from(await workspace.encode(text, { encoding }));
}

/** The text that the document would contain for these bytes. Undefined when they are not text. */
async function textOf({ encoding, eol }: TextDocument, bytes: Buffer): Promise<string | undefined> {
  const text = await workspace.decode(bytes, { encoding }).then(undefined, () => undefined);
  return text?.replace(/\r\n|\r|\n/g, eol === EndOfLine.CRLF ? "\r\n" : "\n");
}

function isRewrittenOnSave(document: TextDocument): boolean {
  const settings = workspace.getConfiguration(undefined, document);
  const codeActions = Object.values(settings.get<Record<string, unknown>>("editor.codeActionsOnSave") ?? {});
  return SAVE_ACTIONS.some((key) => settings.get(key)) || codeActions.some((when) => when && when !== "never");
}

export class Buffers implements EditorBuffers, AgentSaves {
  private readonly saving = new Set<string>();

  includes(absolute: string): boolean {
    return this.saving.has(absolute);
  }

  async unsaved(absolute: string): Promise<Buffer | undefined> {
    const document = openDocument(absolute);
    return document?.isDirty ? bytesOf(document, document.getText()) : undefined;
  }

  async apply(change: FileWrite | FileDelete): Promise<boolean> {
    refuseUnsavedNotebook(change.path);
    this.saving.add(change.path);
    try {
      if (change.kind === "file.delete") return await this.delete(change);
      return await (change.before ? this.edit(change, change.before) : this.create(change));
    } catch (error) {
      // The change can go straight to the disk, unless it would take the user's unsaved text with it.
      if (isWindowGone(error) && !openDocument(change.path)?.isDirty) return false;
      throw error;
    } finally {
      this.saving.delete(change.path);
    }
  }

  /** Not a WorkspaceEdit, to which extensions would add their own changes of imports, outside approval and undo. */
  async move(from: string, to: string): Promise<void> {
    await workspace.fs.rename(addressOf(from), addressOf(to));
  }

  private async delete({ path }: FileDelete): Promise<boolean> {
    const edit = new WorkspaceEdit();
    edit.deleteFile(Uri.file(path));
    return workspace.applyEdit(edit);
  }

  private async create(change: FileWrite): Promise<boolean> {
    const edit = new WorkspaceEdit();
    edit.createFile(Uri.file(change.path), { contents: change.after });
    if (!(await workspace.applyEdit(edit))) return false;
    ensureOnDisk(change);
    return true;
  }

  private async edit(change: FileWrite, before: Buffer): Promise<boolean> {
    // VS Code refuses to open binary and very large files.
    const document =
      openDocument(change.path) ?? (await workspace.openTextDocument(change.path).then(undefined, () => undefined));
    if (!document) return false;
    const { changedSpans } = await import("./changed-spans.ts");
    const [version, current] = [document.version, document.getText()];
    const wanted = await textOf(document, change.after);
    const matchesBefore = before.equals(await bytesOf(document, current));
    const exact = wanted !== undefined && change.after.equals(await bytesOf(document, wanted));
    if (document.isDirty) {
      if (!matchesBefore || document.version !== version) throw editedByUser(change.path);
    } else if (!matchesBefore || !exact || document.version !== version || isRewrittenOnSave(document)) {
      // The editor follows a saved document's file, and that reload can be undone too.
      return false;
    }

    let hasTyped = false;
    const typing = window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      hasTyped ||= textEditor.document === document && kind === TextEditorSelectionChangeKind.Keyboard;
    });
    try {
      if (wanted !== undefined) {
        const edit = new WorkspaceEdit();
        for (const { start, end, text } of changedSpans(current, wanted))
          edit.replace(document.uri, new Range(document.positionAt(start), document.positionAt(end)), text);
        // VS Code reports an empty edit as failed.
        if (edit.size && !(await workspace.applyEdit(edit))) throw editedByUser(change.path);
      }
      if (!(await document.save()) && document.isDirty) {
        throw new SleepyError({
          code: "file.not-saved",
          problem: `The change to ${change.path} is in the editor, but VS Code could not save it.`,
          next: "Ask the user to save or revert that file.",
        });
      }
    } finally {
      typing.dispose();
    }
    // Keys that the user typed meanwhile were saved too, and must stay.
    if (!hasTyped) ensureOnDisk(change);
    return true;
  }
}

/** Any extension may rewrite a document as it is saved, so check the file on disk afterwards. */
function ensureOnDisk({ path, after }: FileWrite): void {
  if (!ifPresent(() => readFileSync(path))?.equals(after)) replaceFile(path, after, { keepAttributes: true });
}

function editedByUser(path: string): SleepyError {
  return new SleepyError({
    code: "file.changed",
    problem: `${path} was not changed, because the user has just edited it.`,
    next: "Read it again and redo the change.",
  });
}
