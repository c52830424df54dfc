// Guesses whether an error is new, where there is no earlier check to compare with.
import { linesIn, NAME_PART, placesOf } from "#kernel/contracts/text-places";

const DECLARATION = /\b(?:function\*?|def|fn|fun|func(?: \([^)]*\))?|class|struct|interface|type|enum) (\w+)/;

const trimmedLines = (text: string): string[] => linesIn(text).map((line) => line.trim());

/** The lines that came or went. */
export function changedLines(before: string, after: string): string[] {
  const [old, now] = [new Set(trimmedLines(before)), new Set(trimmedLines(after))];
  return [...[...old].filter((line) => !now.has(line)), ...[...now].filter((line) => !old.has(line))];
}

/** The names that these lines declare. */
export const declaredIn = (lines: string[]): string[] => lines.flatMap((line) => DECLARATION.exec(line)?.[1] ?? []);

/** Whether the line uses one of these names, or is in the body of one. */
export function touchesAny(names: string[], text: string, line: number): boolean {
  const lines = linesIn(text).slice(0, line + 1);
  const own = lines.at(-1) ?? "";
  const owner = /^\s/.test(own) ? declaredIn(lines).at(-1) : undefined;
  return names.some((name) => name === owner || placesOf(name, own).length);
}

/** The flagged line is new, or the flagged name is on a line that came or went. */
export function mayComeFromEdit(before: string, after: string, line: number, flagged: string): boolean {
  if (!trimmedLines(before).includes(trimmedLines(after)[line] ?? "")) return true;
  // An error with no name, such as a missing bracket, can lie far from its cause.
  if (!NAME_PART.test(flagged)) return true;
  return placesOf(flagged, changedLines(before, after).join("\n")).length > 0;
}
