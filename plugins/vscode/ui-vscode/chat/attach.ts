// Turns what the user points at in the editor into attachments.
import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { type Range, type TextEditor, Uri, window, workspace as editor } from "vscode";
import { contentHash, ifPresent, SleepyError } from "#kernel/api";
import { type EditorContext, OPEN_FILE_NOTE } from "#kernel/contracts/chat";
import type { Attachment, UserInput } from "#kernel/contracts/events";
import { OPEN_CLASSES, PATHS, type Paths } from "#kernel/contracts/files";
import type { Workspace } from "#kernel/contracts/kernel";
import { SESSIONS } from "#kernel/contracts/sessions";
import type { Thread } from "#kernel/contracts/threads";

const MAX_CHARACTERS = 200_000;
const MAX_MEGABYTES = 5;
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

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

function imageAttachment(label: string, content: Uint8Array): Attachment {
  return { label, ref: { kind: "image", value: `data:;base64,${Buffer.from(content).toString("base64")}` } };
}

function refusal(name: string, why: string, next: string): SleepyError {
  return new SleepyError({ code: "editor.not-attached", problem: `${basename(name)} was not attached: ${why}.`, next });
}

async function refuseIfProtected(workspace: Workspace, name: string): Promise<void> {
  const paths = await workspace.get(PATHS);
  if ([name, basename(name)].some((path) => ["credential", "ignored"].includes(paths.classify(path).class)))
    throw refusal(
      name,
      "it may contain credentials, or this folder's ignore rules hide it",
      "Paste only the part that is safe to send.",
    );
}

/** Text from outside the folder, which the engine cannot fetch for itself. */
export async function textAttachment(
  workspace: Workspace,
  name: string,
  text: string,
  lines = "",
): Promise<Attachment> {
  await refuseIfProtected(workspace, name);
  if (text.includes("\0")) throw refusal(name, "it is neither text nor an image", "Convert it to text.");
  if (text.length > MAX_CHARACTERS)
    throw refusal(
      name,
      `it is longer than ${MAX_CHARACTERS.toLocaleString("en")} characters`,
      "Select only the part that you need.",
    );
  return { label: basename(name) + lines, text };
}

/** By the time that the message is sent, other code may be on these lines. */
async function readNow(workspace: Workspace, lines: Attachment): Promise<Attachment> {
  const [read] = await (await workspace.get(SESSIONS)).create().preview({ text: "", attachments: [lines] });
  if (read?.problem) throw new SleepyError({ code: "editor.not-attached", problem: read.problem });
  return { label: lines.label, text: read?.text };
}

export async function attachmentAt(workspace: Workspace, address: Uri, selection?: Range): Promise<Attachment> {
  const part = selection?.isEmpty ? undefined : selection;
  const lines = part ? lineRange(part) : "";
  const path = readablePath(await workspace.get(PATHS), address);
  if (path && part) return readNow(workspace, reference("file", path + lines));
  if (path) return reference(ifPresent(() => statSync(address.fsPath))?.isDirectory() ? "folder" : "file", path);
  const name = address.fsPath;
  if (!IMAGE_NAME.test(name))
    return textAttachment(workspace, name, (await editor.openTextDocument(address)).getText(part), lines);
  await refuseIfProtected(workspace, name);
  if ((await editor.fs.stat(address)).size > MAX_MEGABYTES * 1024 * 1024)
    throw refusal(name, `it is larger than ${MAX_MEGABYTES} MB`, "Attach a smaller copy.");
  return imageAttachment(basename(name), await editor.fs.readFile(address));
}

export async function pickFiles({ root }: Workspace): Promise<Uri[]> {
  const options = { title: "Attach Files", openLabel: "Attach", canSelectMany: true, defaultUri: Uri.file(root) };
  return (await window.showOpenDialog(options)) ?? [];
}

/** A sent message's images are stored with its thread. This puts their content in the message, for use elsewhere. */
export function withImageData(message: UserInput, { blobFolder }: Thread): UserInput {
  const attachments = message.attachments?.map((each) => {
    const { image, label } = each;
    const content = image && ifPresent(() => readFileSync(join(blobFolder, basename(image.blob))));
    return content ? imageAttachment(label, content) : each;
  });
  return { ...message, attachments };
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

/** `selectionIds` has each document's selection as it was when the user made it, so that edits do not make it a new one. */
export async function readEditorContext(
  workspace: Workspace,
  selectionIds: Map<string, string>,
): Promise<EditorContext> {
  const shown = editorInView();
  const paths = shown && (await workspace.find(PATHS));
  const path = paths && readablePath(paths, shown.document.uri);
  if (!path || shown.document.isUntitled) return {};
  const { document, selection } = shown;
  const file = { label: path, text: OPEN_FILE_NOTE, automatic: true };
  if (selection.isEmpty) return { file };
  const selectionId = selectionIds.get(String(document.uri)) ?? `${path}:${contentHash(document.getText(selection))}`;
  selectionIds.set(String(document.uri), selectionId);
  const last = document.lineAt(selection.end.line - (selection.end.character ? 0 : 1));
  const lines = document.getText(last.range.with(selection.start.with({ character: 0 })));
  const selectedLines = lines.slice(0, MAX_CHARACTERS).replaceAll("\r\n", "\n");
  return { file, selection: reference("file", path + lineRange(selection)), selectionId, selectedLines };
}
