// The way in to notebooks, whose code loads only when there is one.
import { asUtf8, SleepyError } from "#kernel/api";
import type { FileWrite } from "#kernel/contracts/tools";
import type { Notebook } from "./notebook.ts";

export const isNotebookName = (name: string): boolean => /\.ipynb$/i.test(name);

/** Undefined for any other file, and for a notebook so damaged that it must be repaired as text. */
export async function notebookIn(utf8: Buffer, name: string): Promise<Notebook | undefined> {
  return isNotebookName(name) ? (await import("./notebook.ts")).Notebook.parse(utf8, name) : undefined;
}

/** The notebook that new content is meant for, if that content is cells and not JSON. It fails for invalid JSON. */
export async function notebookFor(content: string, old: Buffer, name: string): Promise<Notebook | undefined> {
  if (!isNotebookName(name) || !content.trim()) return undefined;
  const { Notebook } = await import("./notebook.ts");
  if (!/^\s*\{/.test(content)) return Notebook.parse(old, name) ?? Notebook.empty(name);
  if (Notebook.parse(Buffer.from(content), name)) return undefined;
  throw new SleepyError({
    code: "edit.no-change",
    problem: `${name} was not written, because the content is not valid JSON with a list of cells.`,
    next: "Correct the JSON, or write the cells as read_file shows them.",
  });
}

/** For the diff of a change to a notebook's cells. Undefined if only its JSON shows the change. */
export async function cellTexts(
  before: Buffer | undefined,
  after: Buffer,
  name: string,
): Promise<FileWrite["shownAs"]> {
  const old = before?.length ? (await notebookIn(asUtf8(before), name))?.text() : "";
  const fresh = (await notebookIn(asUtf8(after), name))?.text();
  return old === undefined || fresh === undefined || old === fresh ? undefined : [old, fresh];
}
