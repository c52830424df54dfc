import { closest, distance } from "fastest-levenshtein";

/** A name without the letter case and separators that people vary. */
export function fold(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, "");
}

/** The known name that `typed` is a typo of, if any. */
export function nearest(typed: string, known: Iterable<string>): string | undefined {
  const byFolded = new Map([...known].map((name) => [fold(name), name]));
  if (!byFolded.size) return undefined;
  const best = closest(fold(typed), [...byFolded.keys()]);
  return distance(fold(typed), best) <= Math.max(2, best.length / 4) ? byFolded.get(best) : undefined;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const name = nearest(typed, known);
  return name ? ` Did you mean "${name}"?` : "";
}

/** Whether `name` matches `pattern`, in which `*` is any text. Letter case is ignored. */
export function matchesWildcard(name: string, pattern: string): boolean {
  const text = name.toLowerCase();
  const [first = "", ...middle] = pattern.toLowerCase().split("*");
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of middle) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}

/** An entry covers its subdomains, and may have been pasted as a link. */
export function matchesHost(host: string, entries: readonly string[]): boolean {
  const bare = (text: string): string =>
    text
      .trim()
      .toLowerCase()
      .replace(/^\w+:\/\/|^\*\./, "")
      .replace(/\.?(:\d+)?(\/.*)?$/, "");
  return entries.some((entry) => matchesWildcard(bare(host), bare(entry)) || bare(host).endsWith(`.${bare(entry)}`));
}

/** A pair of brackets or parentheses. After `!`, parentheses are always glob syntax. */
const GLOB_GROUP = /((?<!\\)\[+[^[\]/\\]+\]+|(?<![\\!])\([^()/\\]*\))/;
const MAX_MIXED_GROUPS = 5;

/**
 * The globs that a pattern may mean: `[id]` and `(shop)` are glob syntax, and also the names of folders in many web
 * projects. A path matches the pattern if it matches any of them.
 */
export function globSpellings(pattern: string): string[] {
  const [first = "", ...parts] = pattern.split(GLOB_GROUP);
  // Between braces, two dots would be a range.
  const escape = (group: string): string => group.replace(/[()[\]|]/g, "\\$&").replaceAll(".", "[.]");
  if (parts.length > 2 * MAX_MIXED_GROUPS)
    return [pattern, first + parts.map((part, index) => (index % 2 ? part : escape(part))).join("")];
  return parts.reduce(
    (starts, part, index) =>
      starts.flatMap((start) => (index % 2 ? start + part : [start + part, start + escape(part)])),
    [first],
  );
}
