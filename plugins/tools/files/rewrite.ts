// A file's whole content, as the model gave it.
import { asUtf8, SleepyError } from "#kernel/api";
import type { ResolvedPath } from "#kernel/contracts/files";
import { REDACTED } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";
import type { FileWrite } from "#kernel/contracts/tools";
import { countLines } from "./lines.ts";
import { cellTexts, notebookFor } from "./notebook/index.ts";
import { count } from "./page.ts";
import { assertNoPlaceholder } from "./placeholders.ts";
import { redactedView } from "./secrets.ts";
import { readStateOf } from "./seen.ts";
import { encodedLike, inStyleOf, isBinary, isPdf, pdfNotChanged } from "./text.ts";

const NOTHING = Buffer.alloc(0);

/** What the file is to contain, and the words that tell the model so. */
export async function rewrite(
  file: ResolvedPath,
  before: Buffer | undefined,
  content: string,
  run: Run,
): Promise<Pick<FileWrite, "after" | "shownAs"> & { text: string }> {
  const name = file.relative;
  if (before && isPdf(before) && !isPdf(Buffer.from(content))) throw pdfNotChanged(name);
  const readState = before && readStateOf(file, before, run);
  if (readState === "stale")
    throw new SleepyError({
      code: "file.changed",
      problem: `${name} has changed since you read it, so it was not overwritten.`,
      next: "Read it again, and keep those changes.",
    });
  const utf8 = asUtf8(before ?? NOTHING);
  const wasBinary = isBinary(utf8);
  const notebook = await notebookFor(content, utf8, name);
  const shown = wasBinary ? NOTHING : notebook ? Buffer.from(notebook.text()) : utf8;
  const old = shown.toString();
  assertNoPlaceholder(old, content, name);

  const written = Buffer.from(inStyleOf(old, content));
  const view = content.includes(REDACTED) ? await redactedView(shown, name, run) : undefined;
  const { content: restored, note } = view?.restore(written) ?? { content: written };
  const text = notebook ? notebook.withCells(restored.toString()).after : restored;
  const notes = [
    `${before ? "Overwrote" : "Created"} ${name} (${count(countLines(content), "line")}).`,
    readState === "unread" && old && `It contained ${count(countLines(old), "line")} that you had not read.`,
    wasBinary && "It was binary or in an unknown encoding, and is now UTF-8 text.",
    note,
  ];
  return {
    after: before && !wasBinary ? encodedLike(before, text, name) : text,
    shownAs: notebook && (await cellTexts(before, text, name)),
    text: notes.filter(Boolean).join(" "),
  };
}
