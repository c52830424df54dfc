const SEQUENCES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)/g;
const CONTROLS_AND_BIDI = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text without anything that a terminal would obey. */
export function plain(text: string): string {
  return text.replace(SEQUENCES, "").replace(CONTROLS, "");
}

/** For what the user approves: control characters are spelled out, as dropping a sequence would hide its contents. */
export function spelledOut(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS_AND_BIDI, escaped);
}

/** JSON escapes ESC by itself, but not the eight-bit controls. */
export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, escaped)}\n`;
}

/** The first `limit` lines, then a count of the rest. */
export function clip(lines: string[], limit: number): string[] {
  return lines.length > limit + 1 ? [...lines.slice(0, limit), `… ${lines.length - limit} more lines`] : lines;
}
