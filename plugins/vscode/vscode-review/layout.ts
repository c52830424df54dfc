// An extension cannot insert lines into an editor, so removed text is drawn inside and after the lines that are there.
import { diffWordsWithSpace } from "diff";
import type { Hunk } from "#kernel/contracts/changes";

/** Two lines are versions of each other if this much of the longer one is unchanged. */
const MIN_SHARED = 0.4;
const MAX_COMPARED_CHARS = 500;
const MAX_EDITED_WORDS = 40;
/** How many of the next added lines are tried for each removed line. */
const LOOKAHEAD = 8;

/** Lines and columns count from 0. */
export interface Layout {
  /** The first changed line, or the one after a removal. */
  line: number;
  added: number[];
  /** The new words in a changed line. */
  words: { line: number; start: number; end: number }[];
  /** Removed text and where it was. Without a column it is a whole line, to show after the line that replaced it. */
  struck: { line: number; column?: number; text: string }[];
  /** The removed lines that have no place, and the lines that they were above. */
  hidden: string[];
  gaps: number[];
}

function wordChanges(old: string, fresh: string, line: number): Pick<Layout, "words" | "struck"> | undefined {
  if (Math.max(old.length, fresh.length) > MAX_COMPARED_CHARS) return undefined;
  const found: Pick<Layout, "words" | "struck"> = { words: [], struck: [] };
  let [column, shared] = [0, 0];
  for (const { added, removed, value } of diffWordsWithSpace(old, fresh, { maxEditLength: MAX_EDITED_WORDS }) ?? []) {
    if (removed) {
      if (value.trim()) found.struck.push({ line, column, text: value });
      continue;
    }
    if (added) found.words.push({ line, start: column, end: column + value.length });
    else shared += value.replace(/\s/g, "").length;
    column += value.length;
  }
  const longest = Math.max(...[old, fresh].map((text) => text.replace(/\s/g, "").length));
  return shared >= longest * MIN_SHARED ? found : undefined;
}

/** `added` replaced `removed`, and starts at the line `first`. */
function place(layout: Layout, removed: string[], added: string[], first: number): void {
  let [next, waiting] = [0, [] as string[]];
  const placeWaiting = (end: number): void => {
    for (const text of waiting.splice(0, end - next)) layout.struck.push({ line: first + next++, text });
    if (waiting.length) layout.gaps.push(first + end);
    layout.hidden = layout.hidden.concat(waiting);
    waiting = [];
  };
  for (const old of removed) {
    let changes: ReturnType<typeof wordChanges>;
    const offset = added
      .slice(next, next + LOOKAHEAD)
      .findIndex((fresh, index) => (changes = wordChanges(old, fresh, first + next + index)));
    if (changes) {
      const at = next + offset;
      placeWaiting(at);
      layout.words.push(...changes.words);
      layout.struck.push(...changes.struck);
      next = at + 1;
    } else waiting.push(old);
  }
  placeWaiting(added.length);
  for (const index of added.keys()) layout.added.push(first + index);
}

export function layOut({ lines, newStart }: Pick<Hunk, "lines" | "newStart">): Layout {
  const marked = lines.filter((line) => !line.startsWith("\\"));
  const line = newStart - 1 + marked.findIndex((each) => !each.startsWith(" "));
  const layout: Layout = { line, added: [], words: [], struck: [], hidden: [], gaps: [] };
  let [at, removed, added]: [number, string[], string[]] = [newStart - 1, [], []];
  for (const each of [...marked, " "]) {
    const text = each.slice(1).replace(/^\ufeff|\r$/g, "");
    if (each.startsWith("-")) removed.push(text);
    else if (each.startsWith("+")) added.push(text);
    else {
      place(layout, removed, added, at);
      [at, removed, added] = [at + added.length + 1, [], []];
    }
  }
  return layout;
}
