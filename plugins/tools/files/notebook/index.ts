// The way in to notebooks, whose code loads only when there is one.
import type { Notebook } from "./notebook.ts";

const isNotebookName = (name: string): boolean => /\.ipynb$/i.test(name);

/** Undefined for any other file, and for a notebook so damaged that it must be repaired as text. */
export async function notebookIn(utf8: Buffer, name: string): Promise<Notebook | undefined> {
  return isNotebookName(name) ? (await import("./notebook.ts")).Notebook.parse(utf8, name) : undefined;
}

/** The notebook that new content is meant for, if that content is cells and not JSON. */
export async function notebookFor(content: string, old: Buffer, name: string): Promise<Notebook | undefined> {
  if (!isNotebookName(name) || /^\s*(?:\{|$)/.test(content)) return undefined;
  const { Notebook } = await import("./notebook.ts");
  return Notebook.parse(old, name) ?? Notebook.empty(name);
}
