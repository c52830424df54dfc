import { escaped } from "#kernel/api";

const SEQUENCES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)/g;

/** Text without anything that a terminal would obey. */
export function plain(text: string): string {
  return text.replace(SEQUENCES, "").replace(CONTROLS, "");
}

/** JSON escapes ESC by itself, but not the eight-bit controls. */
export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, escaped)}\n`;
}

/** The first `limit` lines, then a count of the rest. */
export function clip(lines: string[], limit: number): string[] {
  return lines.length > limit + 1 ? [...lines.slice(0, limit), `… ${lines.length - limit} more lines`] : lines;
}
