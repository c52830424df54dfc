import { type FileRecord, MAX_COUNT } from "../store/format.ts";
import { stemsOfWord, termOf, wordsIn } from "../words.ts";

const SLOTS = 1 << 19;
/** Past this many the table is emptied between files. One file's words fit in the slots that are left. */
const MAX_KNOWN_WORDS = SLOTS / 4;
const MAX_FILE_WORDS = SLOTS / 2;
const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[\w\x80-\xff]/.test(String.fromCharCode(byte))),
);

/**
 * Gathers the terms of one file after another. A word is known by two hashes, so that only a new one is cut out of the
 * text and stemmed.
 */
export class TermCounter {
  /** For each slot: the two hashes, and the word's number from 1. */
  private readonly slots = new Int32Array(SLOTS * 3);
  private readonly counts = new Uint32Array(SLOTS);
  /** For each word, the numbers of its terms. */
  private termsOfWord: number[][] = [[]];
  private readonly numbers = new Map<number, number>();
  private terms: number[] = [];
  private marks: number[] = [];
  private marked: number[] = [];

  /** Counts the words of a text or, with a flag, marks them with it. Returns how many it has. */
  add(text: string, flag = 0): number {
    const seen: number[] = [];
    const total = this.scan(Buffer.from(text), seen);
    for (const word of seen) {
      for (const number of this.termsOfWord[word]!) {
        const mark = this.marks[number]!;
        if (!mark) this.marked.push(number);
        const count = Math.min(MAX_COUNT, (mark & MAX_COUNT) + (flag ? 0 : this.counts[word]!));
        this.marks[number] = (mark & ~MAX_COUNT) | flag | count;
      }
      this.counts[word] = 0;
    }
    return total;
  }

  /** Ends a file. `unmarked` are further terms that it has. */
  take(unmarked: number[]): Pick<FileRecord, "terms" | "marks"> {
    const terms = this.marked.map((number) => this.terms[number]!);
    const marks = this.marked.map((number) => this.marks[number]!);
    for (const term of new Set(unmarked)) marks[terms.push(term) - 1] = 0;
    for (const number of this.marked) this.marks[number] = 0;
    this.marked = [];
    if (this.termsOfWord.length > MAX_KNOWN_WORDS) {
      this.slots.fill(0);
      this.numbers.clear();
      [this.termsOfWord, this.terms, this.marks] = [[[]], [], []];
    }
    return { terms: new Uint32Array(terms), marks: new Uint16Array(marks) };
  }

  /** Bytes, because V8 reads them several times faster than the characters of strings. */
  private scan(text: Buffer, seen: number[]): number {
    const { slots, counts } = this;
    let total = 0;
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      for (; at < text.length; at++) {
        const code = text[at]!;
        if (!IS_WORD_BYTE[code]) break;
        first = Math.imul(first ^ code, 0x01000193);
        second = (Math.imul(second, 131) + code) | 0;
      }
      if (at - start < 2) continue;
      let slot = (first >>> 13) * 3;
      while (slots[slot + 2] && (slots[slot] !== first || slots[slot + 1] !== second)) slot = (slot + 3) % slots.length;
      if (!slots[slot + 2]) {
        if (this.termsOfWord.length >= MAX_KNOWN_WORDS + MAX_FILE_WORDS) continue;
        slots[slot] = first;
        slots[slot + 1] = second;
        slots[slot + 2] = this.learn(text.toString("utf8", start, at));
      }
      if (!counts[slots[slot + 2]!]!++) seen.push(slots[slot + 2]!);
      total++;
    }
    return total;
  }

  private learn(run: string): number {
    const numbers = wordsIn(run)
      .flatMap(stemsOfWord)
      .map((stem) => {
        const term = termOf(stem);
        if (!this.numbers.has(term)) this.numbers.set(term, (this.marks.push(0), this.terms.push(term) - 1));
        return this.numbers.get(term)!;
      });
    return this.termsOfWord.push(numbers) - 1;
  }
}
