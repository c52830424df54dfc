import { spelledOut } from "#kernel/api";
import type { Paint } from "./output.ts";

/** The lines of a text that contains unified diffs, in colour. */
export function colouredDiff(text: string, paint: Paint): string[] {
  return spelledOut(text)
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      if (/^(diff --git |(---|\+\+\+) ("?[ab]\/|\/dev\/null))/.test(line)) return paint("bold", line);
      if (line.startsWith("@@")) return paint("cyan", line);
      return line.startsWith("+") ? paint("green", line) : line.startsWith("-") ? paint("red", line) : line;
    });
}
