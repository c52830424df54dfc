// Turns what the user points at in the editor into attachments.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { type Range, type TextEditor, Uri, window, workspace as editor } from "vscode";
import { ifPresent, SleepyError } from "#kernel/api";
import type { Attachment } from "#kernel/contracts/events";
import { OPEN_CLASSES, PATHS, type Paths } from "#kernel/contracts/files";
import type { Workspace } from "#kernel/contracts/kernel";
import type { EditorContext } from "../protocol.ts";

const MAX_CHARACTERS = 200_000;

function lineRange({ start, end }: Range): string {
  const [first, last] = [start.line + 1, end.line + (end.character ? 1 : 0)];
  return `:${first}${last > first ? `-${last}` : ""}`;
}

/** The path relative to the root. Undefined if the model's tools may not read the file. */
function readablePath(paths: Paths, address: Uri): string | undefined {
  const found = address.scheme === "file" ? paths.classify(address.fsPath) : undefined;
  return found && OPEN_CLASSES.includes(found.class) ? found.relative : undefined;
}

function reference(kind: string, value: string): Attachment {
  return { label: value, ref: { kind, value } };
}

/** Text from outside the folder, which the engine cannot fetch for itself. */
export async function textAttachment(
  workspace: Workspace,
  name: string,
  text: string,
  lines = "",
): Promise<Attachment> {
  const refuse = (why: string, next: string): SleepyError =>
    new SleepyError({ code: "editor.not-attached", problem: `${basename(name)} was not attached: ${why}.`, next });
  const paths = await workspace.get(PATHS);
  if ([name, basename(name)].some((path) => ["credential", "ignored"].includes(paths.classify(path).class)))
    throw refuse(
      "it may contain credentials, or this folder's ignore rules hide it",
      "Paste only the part that is safe to send.",
    );
  if (text.includes("\0")) throw refuse("it is neither text nor an image", "Convert it to text.");
  if (text.length > MAX_CHARACTERS)
    throw refuse(
      `it is longer than ${MAX_CHARACTERS.toLocaleString("en")} characters`,
      "Select only the part that you need.",
    );
  return { label: basename(name) + lines, text };
}

export async function attachmentAt(workspace: Workspace, address: Uri, selection?: Range): Promise<Attachment> {
  const part = selection?.isEmpty ? undefined : selection;
  const lines = part ? lineRange(part) : "";
  const path = readablePath(await workspace.get(PATHS), address);
  if (path)
    return reference(ifPresent(() => statSync(address.fsPath))?.isDirectory() ? "folder" : "file", path + lines);
  return textAttachment(workspace, address.fsPath, (await editor.openTextDocument(address)).getText(part), lines);
}

/** The selection with its line range, or the whole file when nothing in it is selected. */
export async function clickedAttachment(workspace: Workspace, clicked: unknown): Promise<Attachment | undefined> {
  const active = window.activeTextEditor;
  const address = clicked instanceof Uri ? clicked : active?.document.uri;
  const isActive = address?.toString() === active?.document.uri.toString();
  return address && attachmentAt(workspace, address, isActive ? active?.selection : undefined);
}

/** A chat in an editor tab takes the place of the active editor, so then the one beside it counts. */
function editorInView(): TextEditor | undefined {
  return window.activeTextEditor ?? window.visibleTextEditors.find(({ viewColumn }) => viewColumn !== undefined);
}

export async function readEditorContext(workspace: Workspace): Promise<EditorContext> {
  const shown = editorInView();
  const paths = shown && (await workspace.find(PATHS));
  const path = paths && readablePath(paths, shown.document.uri);
  if (!path || shown.document.isUntitled) return {};
  return {
    file: { label: path, text: "The user has this file open in the editor.", automatic: true },
    selection: shown.selection.isEmpty ? undefined : reference("file", path + lineRange(shown.selection)),
  };
}
