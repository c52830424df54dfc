import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import type { FileEdit } from "#kernel/contracts/languages";
import { replaced, type Replacement } from "#kernel/contracts/text-places";
import { pathOf } from "./addresses.ts";
import { serverError } from "./connection.ts";
import { decoded, textOnDisk } from "./documents.ts";
import type { Session } from "./server.ts";

const BYTE_ORDER_MARK = "\ufeff";

function editsByPath(edit: WorkspaceEdit | null | undefined): Map<string, TextEdit[]> {
  const changes =
    edit?.documentChanges ??
    Object.entries(edit?.changes ?? {}).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
  const byPath = new Map<string, TextEdit[]>();
  for (const change of changes) {
    const path = "edits" in change && pathOf(change.textDocument.uri);
    if (!path || change.edits.some((each) => !("newText" in each)))
      throw serverError(
        "not-text",
        "This change would do more than edit the text of files.",
        "Make it with the file tools.",
      );
    if (change.edits.length) byPath.set(path, [...(byPath.get(path) ?? []), ...(change.edits as TextEdit[])]);
  }
  return byPath;
}

function edited(
  path: string,
  before: Buffer | undefined,
  seen: string | undefined,
  edits: readonly Replacement[],
): Buffer {
  if (before && !isUtf8(before))
    throw serverError("encoding", `${basename(path)} is not UTF-8, so nothing was changed.`, "Use edit_file.");
  if (!before || decoded(before) !== seen)
    throw serverError(
      "stale",
      `${basename(path)} has just changed or is too large, so nothing was changed.`,
      "Try again, or use edit_file.",
    );
  const mark = before.toString("utf8", 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : "";
  return Buffer.from(mark + replaced(seen, edits));
}

/** `ask` requests the edit. `mayOpen` says whether a file may be sent to the server. */
export async function fileEdits(
  { documents }: Session,
  mayOpen: (path: string) => boolean,
  ask: () => Promise<WorkspaceEdit | null | undefined>,
): Promise<FileEdit[]> {
  let byPath = editsByPath(await ask());
  // In a file that it read itself, a server may count a byte order mark, or have an older text.
  const unopened = [...byPath.keys()].filter((path) => !documents.get(path) && mayOpen(path));
  if (unopened.length) {
    documents.load(unopened);
    byPath = editsByPath(await ask());
  }
  return [...byPath].map(([path, edits]) => {
    const seen = documents.get(path)?.text ?? (mayOpen(path) ? textOnDisk(path) : undefined);
    return { path, replacements: edits, applyTo: async (before, wanted = edits) => edited(path, before, seen, wanted) };
  });
}
