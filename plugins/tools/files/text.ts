// The tools work on UTF-8. A file in UTF-16 is converted on the way in, and back on the way out.
import { isUtf8 } from "node:buffer";
import { asUtf8, inEncodingOf, SleepyError } from "#kernel/api";

const NOT_ASCII = /[\x80-\xff]+/g;

/** Git's test: a NUL byte near the start. */
export const isBinary = (utf8: Buffer): boolean => utf8.subarray(0, 8000).includes(0);

export const isPdf = (content: Buffer): boolean => content.toString("latin1", 0, 5) === "%PDF-";

export function pdfNotChanged(name: string): SleepyError {
  return new SleepyError({
    code: "file.binary",
    problem: `${name} is unchanged: it is a PDF, and changing it as text would damage it.`,
    next: "Change the file that it is made from, use a PDF program with run_command, or write the text to another file.",
  });
}

/** As `asUtf8`, and fails for a binary file. */
export function textBytesOf(content: Buffer, name: string): Buffer {
  const utf8 = asUtf8(content);
  if (!isBinary(utf8)) return utf8;
  throw new SleepyError({
    code: "file.binary",
    problem: `${name} (${content.length} bytes) is binary, or text in UTF-32 or in UTF-16 without a byte order mark.`,
    next: "Inspect or convert it with run_command.",
  });
}

export function notUtf8(name: string, because: string): SleepyError {
  return new SleepyError({
    code: "file.not-utf8",
    problem: `${name} is unchanged: it is not UTF-8, and ${because}.`,
    next: "Edit only its ASCII text, or make the change with a command that keeps its encoding. Ask the user before you convert it.",
  });
}

function addsNonAscii(before: Buffer, after: Buffer): boolean {
  const known = new Set<string>();
  for (const [run] of before.toString("latin1").matchAll(NOT_ASCII)) known.add(run);
  for (const [run] of after.toString("latin1").matchAll(NOT_ASCII)) if (!known.has(run)) return true;
  return false;
}

/** The new content in the encoding of the old. It fails where that would mix encodings or lose bytes. */
export function encodedLike(before: Buffer, utf8: Buffer, name: string): Buffer {
  const old = asUtf8(before);
  if (utf8.includes("\ufffd") && !inEncodingOf(before, old).equals(before))
    throw notUtf8(name, "some of its bytes are not valid UTF-16 and would be lost");
  if (!isUtf8(old) && addsNonAscii(old, utf8))
    throw notUtf8(name, "the new characters outside ASCII would be written in a different encoding than the file's");
  return inEncodingOf(before, utf8);
}

/** The model never sees a file's BOM or line endings, so new content takes them from the old. */
export function inStyleOf(old: string, text: string): string {
  const bom = old.startsWith("\ufeff") && !text.startsWith("\ufeff") ? "\ufeff" : "";
  const allCrlf = old.includes("\r\n") && !/(?<!\r)\n/.test(old);
  return bom + (allCrlf ? text.replace(/\r?\n/g, "\r\n") : text);
}
