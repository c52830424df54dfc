import type { ResultPart } from "../contracts/commands.ts";
import { columns } from "./columns.ts";

function textOf(part: ResultPart): string {
  if (typeof part === "string") return part;
  const { headings, rows, indent = "" } = part;
  return columns(headings ? [headings, ...rows] : rows).replace(/^/gm, () => indent);
}

/** A command's `text` and `parts`. Each part starts on a new line. */
export function fromParts(...parts: ResultPart[]): { text: string; parts: ResultPart[] } {
  return { text: parts.map(textOf).join("\n"), parts };
}
