import type { Hunk } from "#kernel/contracts/changes";

/** Lines count from 0. */
export interface Location {
  /** The first changed line, or the one after a removal. */
  line: number;
  added: number[];
  removed: string[];
}

/** Where a hunk is in a text that may have been edited since: at the nearest copy of its new lines. Undefined if there is none. */
export function locate({ lines, newStart }: Pick<Hunk, "lines" | "newStart">, text: string[]): Location | undefined {
  const marked = lines.filter((line) => !line.startsWith("\\"));
  const kept = marked.filter((line) => !line.startsWith("-"));
  const wanted = kept.map((line) => line.slice(1).replace(/^\ufeff|\r$/g, ""));
  const [start] = [...text.keys()]
    .filter((at) => wanted.every((line, offset) => text[at + offset] === line))
    .sort((a, b) => Math.abs(a + 1 - newStart) - Math.abs(b + 1 - newStart));
  if (start === undefined) return undefined;
  return {
    line: Math.min(start + marked.findIndex((line) => !line.startsWith(" ")), text.length - 1),
    added: kept.flatMap((line, offset) => (line.startsWith("+") ? start + offset : [])),
    removed: marked.filter((line) => line.startsWith("-")).map((line) => line.slice(1)),
  };
}
