// A carriage return may redraw a line, or be part of the data, as in a field from a file with CRLF line endings.
const MAX_SHOWN_PARTS = 5;
/** A percentage, a count such as 3/10 that is not a date, a rate, a bar or a spinner. */
const PROGRESS = /\d ?%|(?<![\d/])\d+\/\d+(?![\d/])|(?:B|it)\/s|[#=]{3}|[\u2501\u2580-\u259f\u2800-\u28ff]/;

const wordsOf = (part: string): string => part.replace(/\d+/g, "");

/** The text that carriage returns have replaced in one line. Only the frames of a progress bar go without a trace. */
export class Overwritten {
  private readonly parts: string[] = [];
  private count = 0;
  private returns = 0;
  private isProgress = true;

  /** The whole line, given its last part. */
  around(last: string): string {
    if (!this.count || (this.isProgress && this.returns > 1)) return last;
    const isCounter = this.count > 1 && this.parts.every((part) => wordsOf(part) === wordsOf(last));
    if (!isCounter && this.count <= MAX_SHOWN_PARTS) return [...this.parts, last].join("\\r");
    return `${last} [${this.count} earlier parts of this line, each ending in \\r, are hidden]`;
  }

  countReturn(): void {
    this.returns++;
  }

  add(part: string): void {
    if (!part.trim()) return;
    // A separator after the return shows a row of data.
    this.isProgress &&= PROGRESS.test(part) && !/^[\t,;]/.test(part);
    if (++this.count <= MAX_SHOWN_PARTS) this.parts.push(part);
  }
}
