// A search always has a best result. These decide whether it is good enough to offer to a model that did not ask.
import { IN_FOLDER, IN_NAME, IN_SYMBOL } from "./store/format.ts";
import type { Store } from "./store/store.ts";
import { termOf } from "./words.ts";

const ENOUGH_WORDS = 3;
/** Words of conversation. Code has them too, but a message does not mean the code by them. */
const SMALL_TALK = new RegExp(
  `\\b(?:${"about again ahead all also any anything cool continue could did done else fine fix go good great have hello here hi just let look looks make more new next no not now ok okay one right some something still sure thank thanks them then there these they those too try undo work works would yes".replaceAll(" ", "|")})\\b`,
  "gi",
);

export const withoutSmallTalk = (text: string): string => text.replace(SMALL_TALK, "");

/** A file matches well if a word is in its name, if two match and one is in a symbol or folder, or if three match. */
export function strongMatches(stems: string[], store: Store): (path: string) => boolean {
  const weights = new Map<string, number>();
  const inSymbol = stems.length === 1 ? ENOUGH_WORDS : 2;
  for (const stem of stems)
    store.each(termOf(stem), ({ entry: { path } }, mark) =>
      weights.set(
        path,
        (weights.get(path) ?? 0) + (mark & IN_NAME ? ENOUGH_WORDS : mark & (IN_SYMBOL | IN_FOLDER) ? inSymbol : 1),
      ),
    );
  // A file that has not been read was found by its path.
  return (path) => !store.files.has(path) || (weights.get(path) ?? 0) >= ENOUGH_WORDS;
}
