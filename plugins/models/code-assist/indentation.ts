// Fits code to the place of a selection. Models give it with the file's indentation, with none, or with none on the first line.
import type { Excerpt } from "#kernel/contracts/code-assist";

type Selection = Pick<Excerpt, "before" | "after"> & { selected: string };

const OPENS_BLOCK = /(?:[:{([]|=>|\b(?:do|then))\s*$|^\s*<\w[^/]*>$/;
const CONTINUES_LINE = /^\s*(?:[.?:+]|&&|\|\|)/;
const CLOSES_BLOCK = /^\s*(?:[)\]}]|end\b|<\/)/;

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const hasText = (line: string): boolean => line.trim() !== "";
const leastIndent = (lines: string[]): number =>
  lines.filter(hasText).reduce((least, line) => Math.min(least, indentOf(line).length), Infinity);
const lastLine = (text: string): string => text.slice(text.lastIndexOf("\n") + 1);

/** The spaces of one level. The stars of a block comment are one space further in. */
function levelWidth(lines: string[]): number {
  const widths = lines.map((line) => /^ +(?=[^\s*])/.exec(line)?.[0].length ?? 0);
  return [4, 3, 2].find((width) => widths.every((each) => each % width === 0)) ?? 4;
}

/** Changes spaces to tabs or tabs to spaces, if the file has only the other kind. */
function inStyleOf(file: string[], lines: string[]): string[] {
  const [hasTabs, hasSpaces] = [/^\t/, /^ {2}/].map((start) => file.some((line) => start.test(line)));
  if (hasTabs === hasSpaces) return lines;
  const level = " ".repeat(levelWidth(hasTabs ? lines : file));
  const [from, to] = hasTabs ? [level, "\t"] : ["\t", level];
  return lines.map((line) => indentOf(line).replaceAll(from, to) + line.slice(indentOf(line).length));
}

/** Whether the lines after the first have the file's indentation, which is `base` for the first and at least `floor`. */
function restIsInPlace([first = "", ...rest]: string[], base: number, floor: number): boolean {
  const second = rest.find(hasText) ?? "";
  const isDeeper = (OPENS_BLOCK.test(first) && !CLOSES_BLOCK.test(second)) || CONTINUES_LINE.test(second);
  return leastIndent(rest) >= floor && (!isDeeper || indentOf(second).length > base);
}

/** `lines` as whole lines that take the place of `old`. */
function aligned(lines: string[], old: string[]): string[] {
  const [[first = "", ...rest], base, floor] = [lines, indentOf(old[0] ?? ""), leastIndent(old)];
  const given = indentOf(first).length;
  if (given === base.length) return lines;
  if (given < base.length && restIsInPlace(lines, base.length, floor)) return [base + first.trimStart(), ...rest];
  const margin = indentOf(old.find((line) => hasText(line) && indentOf(line).length === floor) ?? "");
  const least = leastIndent(lines);
  const shifted = lines.map((line) => (hasText(line) ? margin + line.slice(least) : line));
  return given ? shifted : shifted.with(0, base + first);
}

/** What replaces the selection. The line breaks at its edges stay, so that it is not joined to the lines beside it. */
export function fitted(
  code: string,
  { before, selected, after }: Selection,
  { keepsIndentation = false } = {},
): string {
  const core = code.replace(/^\s*\n/, "").trimEnd();
  if (!core) return "";
  const textStart = hasText(selected) ? selected.search(/\S/) : indentOf(selected).length;
  const textEnd = Math.max(textStart, selected.trimEnd().length);
  const [head, tail] = [selected.slice(0, textStart), selected.slice(textEnd)];
  const lead = lastLine(before + head);
  const old = (lead + (selected.slice(textStart, textEnd) || "x")).split("\n");
  const lines = inStyleOf((before + selected + after).split("\n"), core.split("\n"));
  // An empty line says nothing about the indentation that belongs there.
  const isEmptyLine = !lead && !hasText(selected);
  const text = (keepsIndentation || isEmptyLine ? lines : aligned(lines, old)).join("\n");
  if (hasText(lead)) return head + text.trimStart() + tail;
  const ownIndent = lastLine(head);
  const unselected = Math.min(lead.length - ownIndent.length, indentOf(text).length);
  return head.slice(0, head.length - ownIndent.length) + text.slice(unselected) + tail;
}
