// A notebook's cells as text that the model can read and edit.
import { SleepyError } from "#kernel/api";

export interface Cell {
  /** Missing for a cell that the model has added. */
  id?: string;
  type: string;
  source: string;
}

const HEADER = /^--- cell (?:(\S+) )?\((code|markdown|raw)\) ---\s*$/;
const OUTPUT_HEADER = "--- output ---";
const OUTPUT_MARK = "|";
/** A line of source that could be taken for a header gets a backslash. */
const LIKE_HEADER = /^\\*--- (?:cell|output) /gm;
const ESCAPED = /^\\(?=\\*--- (?:cell|output) )/;

export const HOW_TO_EDIT =
  'Edit the cells as they are shown. To add a cell, add a line "--- cell (code) ---" or "--- cell (markdown) ---" and its text. To delete one, remove its header and text.';

export function textOfCell({ id, type, source }: Cell, output: string[]): string {
  const lines = [`--- cell ${id} (${type}) ---`, source.replace(LIKE_HEADER, "\\$&")];
  if (output.length) lines.push(OUTPUT_HEADER, ...output.map((line) => `${OUTPUT_MARK} ${line}`));
  return `${lines.join("\n")}\n`;
}

/** Outputs are left out, since only running a cell makes them. */
export function cellsIn(text: string, name: string): Cell[] {
  const cells: (Omit<Cell, "source"> & { lines: string[] })[] = [];
  let inSource = false;
  for (const line of text.replace(/\n$/, "").split("\n")) {
    const [, id, type] = HEADER.exec(line) ?? [];
    if (type) {
      cells.push({ id, type, lines: [] });
      inSource = true;
    } else if (line.trimEnd() === OUTPUT_HEADER) inSource = false;
    else if (inSource && !line.startsWith("--- cell ")) cells.at(-1)?.lines.push(line.replace(ESCAPED, ""));
    else if (line.trim() && !line.startsWith(OUTPUT_MARK))
      throw new SleepyError({
        code: "notebook.bad-cells",
        problem: `${name} is unchanged: the line ${JSON.stringify(line.slice(0, 80))} is neither a cell's header nor part of its text.`,
        next: HOW_TO_EDIT,
      });
  }
  return cells.map(({ lines, ...cell }) => ({ ...cell, source: lines.join("\n") }));
}
