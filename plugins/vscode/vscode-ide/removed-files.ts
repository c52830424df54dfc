// To a language server, a file exists for as long as the editor has a document for it, so its importers show no error.
import { languages, type TextDocument, type Uri, window, workspace } from "vscode";
import { tabsOf } from "./checked-files.ts";

/** It fails if the editor has closed the document meanwhile. */
const setLanguage = (document: TextDocument, language: string): Thenable<unknown> =>
  languages.setTextDocumentLanguage(document, language).then(undefined, () => undefined);

/** Does `work` while no language server has these files, which are gone from the disk. Their saved tabs are closed. */
export async function withoutRemoved<Result>(addresses: Uri[], work: () => Promise<Result>): Promise<Result> {
  const keys = new Set(addresses.map((address) => address.toString()));
  const savedTabs = [...keys].flatMap(tabsOf).filter(({ isDirty }) => !isDirty);
  await window.tabGroups.close(savedTabs, true);
  // A document that an extension opened stays for minutes and cannot be closed, but servers let go of plain text.
  const left = workspace.textDocuments
    .filter(({ uri }) => keys.has(uri.toString()))
    .map((document) => ({ document, language: document.languageId }));
  for (const { document } of left) await setLanguage(document, "plaintext");
  try {
    return await work();
  } finally {
    for (const { document, language } of left) await setLanguage(document, language);
  }
}
