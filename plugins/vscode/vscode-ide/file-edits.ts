import { type Uri, workspace as editor, type WorkspaceEdit } from "vscode";
import type { FileEdit } from "#kernel/contracts/languages";
import { replaced, type Replacement } from "#kernel/contracts/text-places";
import { withLineFeeds } from "./documents.ts";
import { ideError, type Project } from "./project.ts";

async function edited(before: Buffer, address: Uri, edits: readonly Replacement[], project: Project): Promise<Buffer> {
  const [document, name] = [await editor.openTextDocument(address), project.nameOf(address)];
  const { encoding } = document;
  const text = await editor.decode(before, { encoding });
  if (withLineFeeds(text) !== withLineFeeds(document.getText()))
    throw ideError("stale", `${name} has just changed, so it was not edited.`, "Try again.");
  if (!before.equals(await editor.encode(text, { encoding })))
    throw ideError("encoding", `${name} is not valid ${encoding}, so nothing was changed.`, "Use edit_file.");
  return Buffer.from(await editor.encode(replaced(text, edits), { encoding }));
}

export function fileEditsOf(edit: WorkspaceEdit | undefined, project: Project): FileEdit[] {
  return (edit?.entries() ?? []).map(([address, edits]) => ({
    path: address.fsPath,
    replacements: edits,
    applyTo: async (before, wanted = edits) =>
      before ? edited(before, address, wanted, project) : Buffer.from(replaced("", wanted)),
  }));
}
