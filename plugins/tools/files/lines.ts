// A file may have millions of lines, so nothing here makes a list of them all.

/** As in an editor, a final line break starts no new line. */
export function* eachLine(text: string, from = 0): Generator<string> {
  for (let start = from; start < text.length;) {
    const end = text.indexOf("\n", start);
    yield end < 0 ? text.slice(start) : text.slice(start, text[end - 1] === "\r" ? end - 1 : end);
    start = end + 1 || text.length;
  }
}

export function countLines(text: string): number {
  let lines = 0;
  for (let start = 0; start < text.length; start = text.indexOf("\n", start) + 1 || text.length) lines++;
  return lines;
}

/** The lines from number `first` on. The file's first line is 1. */
export function linesFrom(text: string, first: number): Generator<string> {
  let start = 0;
  for (let line = 1; line < first && start < text.length; line++) start = text.indexOf("\n", start) + 1 || text.length;
  return eachLine(text, start);
}
