import { isUtf8 } from "node:buffer";
import { HOST, type Scope } from "#kernel/contracts/kernel";
import { notebookIn } from "./notebook/index.ts";
import { isPdf, textBytesOf } from "./text.ts";

const NOT_UTF8 =
  "This file is not UTF-8, so some bytes show as \ufffd. Edits keep them; leave them out of old_string, and add only ASCII.";

/** A file as the model reads it, and what it needs to know to edit that. */
export async function shownText(
  content: Buffer,
  name: string,
  scope: Scope,
  signal?: AbortSignal,
): Promise<{ text: string; advice?: string }> {
  if (isPdf(content)) {
    const [{ pdfText }, { productRoot }] = [await import("./pdf/text.ts"), await scope.get(HOST)];
    return { text: await pdfText(content, name, productRoot, signal) };
  }
  const utf8 = textBytesOf(content, name);
  const notebook = await notebookIn(utf8, name);
  if (notebook) return { text: notebook.text(), advice: notebook.howToEdit };
  return { text: new TextDecoder().decode(utf8), advice: isUtf8(utf8) ? undefined : NOT_UTF8 };
}
