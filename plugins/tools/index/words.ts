import { stemmer } from "stemmer";

const WORD = /[\p{L}_][\p{L}\p{N}_]{1,79}/gu;
const PART = /\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?\p{Ll}+\d*|[\p{Lo}\p{Lm}]+/gu;
/** These scripts put no spaces between words, so they are matched by pairs of characters. */
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{3}/u;
const STOP_WORDS = new Set(
  "an and are as at be but by can do does for from how if in into is it its me my of on or our please should so that the this to was we were what when where which why will with you your".split(
    " ",
  ),
);

/** FNV-1a, cut to the 30 bits that V8 stores without allocating. The index keeps these in place of words. */
export function termOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

const pairsIn = (text: string): string[] => Array.from({ length: text.length - 1 }, (_, at) => text.slice(at, at + 2));

/** `parseHTTPHeaders` gives `pars`, `http`, `header`, and the whole, which `parse_http_header` gives too. */
export function stemsOfWord(word: string): string[] {
  const parts = (word.match(PART) ?? []).flatMap((part) => (UNSPACED.test(part) ? pairsIn(part) : part.toLowerCase()));
  const telling = parts.filter((part) => part.length > 1 && !STOP_WORDS.has(part));
  return [...telling, ...(parts.length > 1 ? [parts.join("")] : [])].map((part) => stemmer(part));
}

export const stemsIn = (text: string): string[] => [...new Set(wordsIn(text).flatMap(stemsOfWord))];
