import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { commands, Range, Uri, window } from "vscode";
import { SleepyError } from "#kernel/api";

export async function openFile(root: string, path: string, line?: number): Promise<void> {
  const absolute = resolve(root, path);
  // On Windows, merely looking at a share sends the user's credentials to its server.
  const isShare = /^[\\/]{2}/.test(path) && !absolute.startsWith(root);
  if (isShare || !existsSync(absolute))
    throw new SleepyError({ code: "editor.no-file", problem: `The file ${path} does not exist in this folder.` });
  const selection = line ? new Range(line - 1, 0, line - 1, 0) : undefined;
  await commands.executeCommand("vscode.open", Uri.file(absolute), { selection });
}

export async function insertAtCursor(text: string): Promise<void> {
  const target = window.activeTextEditor ?? window.visibleTextEditors[0];
  if (await target?.edit((edit) => edit.replace(target.selection, text))) return;
  throw new SleepyError({
    code: "editor.no-cursor",
    problem: "There is no editor to insert into.",
    next: "Open a file and put the cursor where the code should go.",
  });
}
