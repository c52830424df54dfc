// The model changes a file as read_file showed it: in UTF-8, without its secrets, and a notebook as cells.
import type { Run } from "#kernel/contracts/runs";
import { notebookIn } from "./notebook/index.ts";
import { redactedView } from "./secrets.ts";
import { encodedLike, isPdf, pdfNotChanged, textBytesOf } from "./text.ts";

export interface TextChange {
  after: Buffer;
  /** The old and new texts that the model gave. */
  quoted: string[];
}

export type Changed<Change> = Change & {
  /** For a notebook: what happened to its cells. */
  cells?: string;
  note?: string;
};

/** Applies `change` to the file as it is shown. In the result, `after` is what the file is to contain. */
export async function changeAsShown<Change extends TextChange>(
  before: Buffer,
  name: string,
  run: Run,
  change: (shown: Buffer) => Promise<Change>,
): Promise<Changed<Change>> {
  if (isPdf(before)) throw pdfNotChanged(name);
  const attempt = async (text: Buffer): Promise<Changed<Change>> => {
    const view = await redactedView(text, name, run);
    // Matching the real text would let the model guess a secret piece by piece.
    const changed = await change(view.shown);
    const { content, note } = view.restore(changed.after, changed.quoted);
    return { ...changed, after: content, note };
  };
  const text = textBytesOf(before, name);
  const notebook = await notebookIn(text, name);
  const changed = notebook ? await notebook.change(attempt) : await attempt(text);
  return { ...changed, after: encodedLike(before, changed.after, name) };
}
