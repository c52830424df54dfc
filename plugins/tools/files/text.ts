import { SleepyError } from "#kernel/api";

/** Git's test: a NUL byte near the start. */
export function assertText(content: Buffer, name: string): void {
  if (content.subarray(0, 8000).includes(0))
    throw new SleepyError({
      code: "file.binary",
      problem: `${name} (${content.length} bytes) is binary, or text in UTF-16; file tools work on UTF-8.`,
      next: "Inspect or convert it with run_command.",
    });
}

/** The model never sees a file's BOM or line endings, so new content takes them from the old. */
export function inStyleOf(old: string, text: string): string {
  const bom = old.startsWith("\ufeff") && !text.startsWith("\ufeff") ? "\ufeff" : "";
  const allCrlf = old.includes("\r\n") && !/(?<!\r)\n/.test(old);
  return bom + (allCrlf ? text.replace(/\r?\n/g, "\r\n") : text);
}
