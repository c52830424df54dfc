import { NAME_PART, placesOf } from "#kernel/contracts/text-places";

/** With no earlier check to compare with: the flagged line is new, or the flagged name is on a line that came or went. */
export function mayComeFromEdit(before: string, after: string, line: number, flagged: string): boolean {
  const [old = [], now = []] = [before, after].map((text) => text.split(/\r\n|\r|\n/).map((each) => each.trim()));
  const [inOld, inNow] = [new Set(old), new Set(now)];
  if (!inOld.has(now[line] ?? "")) return true;
  // An error with no name, such as a missing bracket, can lie far from its cause.
  if (!NAME_PART.test(flagged)) return true;
  const changed = [...old.filter((each) => !inNow.has(each)), ...now.filter((each) => !inOld.has(each))];
  return placesOf(flagged, changed.join("\n")).length > 0;
}
