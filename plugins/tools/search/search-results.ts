import type { Run } from "#kernel/contracts/runs";
import type { ToolResult } from "#kernel/contracts/tools";

const NOTE_CHARS = 200;

/** Collects rows up to the limits on results and on a tool's output. */
export class SearchResults {
  private readonly rows: { file: string; text: string }[] = [];
  private readonly most: number;
  private room: number;
  private count = 0;
  private more = false;

  constructor({ settings }: Run) {
    this.most = settings.get("maxSearchResults");
    this.room = (settings.get("toolOutputMaxChars") || Infinity) - NOTE_CHARS;
  }

  /** False once there is no room for more. A line of context takes room but is not a result. */
  add(file: string, text: string, isResult = true): boolean {
    this.room -= text.length + 1;
    this.more = (isResult && this.count === this.most) || (this.room < 0 && this.count > 0);
    if (this.more) return false;
    this.rows.push({ file, text });
    if (isResult) this.count++;
    return true;
  }

  get isEmpty(): boolean {
    return !this.rows.length;
  }

  /** `note` follows the rows, or stands in for them. */
  result(note: string): ToolResult {
    // ripgrep's threads finish in any order.
    const lines = this.rows.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file)).map(({ text }) => text);
    if (this.more) lines.push(`[Stopped at ${this.count} results; there are more. Narrow the pattern or the path.]`);
    return { text: [...lines, note].filter(Boolean).join("\n"), details: { results: this.count, more: this.more } };
  }
}
