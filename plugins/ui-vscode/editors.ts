import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { commands, Range, Uri, window, workspace as editor } from "vscode";
import { SleepyError } from "#kernel/api";
import type { Attachment } from "#kernel/contracts/events";
import { PATHS } from "#kernel/contracts/files";
import type { Workspace } from "#kernel/contracts/kernel";

const ATTACHMENT_CHARACTERS = 200_000;

export async function openFile(root: string, path: string, line?: number): Promise<void> {
  const absolute = resolve(root, path);
  // On Windows, merely looking at a share sends the user's credentials to its server.
  const isShare = /^[\\/]{2}/.test(path) && !absolute.startsWith(root);
  if (isShare || !existsSync(absolute))
    throw new SleepyError({ code: "editor.no-file", problem: `There is no file ${path} in this folder.` });
  const selection = line ? new Range(line - 1, 0, line - 1, 0) : undefined;
  await commands.executeCommand("vscode.open", Uri.file(absolute), { selection });
}

export async function insertAtCursor(text: string): Promise<void> {
  const target = window.activeTextEditor;
  if (await target?.edit((edit) => edit.replace(target.selection, text))) return;
  throw new SleepyError({
    code: "editor.no-cursor",
    problem: "There is no editor to insert into.",
    next: "Open a file and put the cursor where the code should go.",
  });
}

/** The selection with its line range, or the whole file when nothing in it is selected. */
export async function attachmentOf(workspace: Workspace, clicked: unknown): Promise<Attachment | undefined> {
  const active = window.activeTextEditor;
  const document = clicked instanceof Uri ? await editor.openTextDocument(clicked) : active?.document;
  if (!document) return undefined;
  const path = (await workspace.get(PATHS)).classify(document.uri.fsPath);
  const selection = active?.document === document && !active.selection.isEmpty ? active.selection : undefined;
  const text = document.getText(selection);
  const refuse = (why: string, next: string): SleepyError =>
    new SleepyError({ code: "editor.not-attached", problem: `${path.relative} was not added: ${why}.`, next });
  if (path.class === "credential") throw refuse("it may hold credentials", "Paste only the part that is safe to send.");
  if (text.length > ATTACHMENT_CHARACTERS)
    throw refuse(`it is over ${ATTACHMENT_CHARACTERS.toLocaleString("en")} characters`, "Select a part of it.");
  if (!selection) return { label: path.relative, text };
  const [first, last] = [selection.start.line + 1, selection.end.line + (selection.end.character ? 1 : 0)];
  return { label: `${path.relative}:${first}${last > first ? `-${last}` : ""}`, text };
}
