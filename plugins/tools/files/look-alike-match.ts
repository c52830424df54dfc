// Finds text that the model quoted with characters that only look like the file's, and keeps the file's characters.
import { plainForm } from "#kernel/contracts/look-alikes";
import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import { fromBytes, type Replacement } from "./byte-text.ts";

/** The bytes of one UTF-8 character outside ASCII. */
const CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
/** A letter with its accents, or a Korean syllable. */
const CLUSTER = /[^][\p{M}\u1160-\u11ff]*/gu;
const CONTINUES_CLUSTER = /^[\p{M}\u1160-\u11ff]/u;
const MAX_COMPARED_EDITS = 2000;

const bytesOf = (text: string): string => Buffer.from(text).toString("latin1");
const plainCharacters = new Map<string, string>();

function plainCharacter(bytes: string): string {
  let plain = plainCharacters.get(bytes);
  if (plain === undefined) {
    plain = isUtf8(Buffer.from(bytes, "latin1")) ? bytesOf(plainForm(fromBytes(bytes))) : bytes;
    plainCharacters.set(bytes, plain);
  }
  return plain;
}

export const plainBytes = (bytes: string): string => bytes.replace(CHARACTER, plainCharacter);

/** Maps rising offsets in the plain form of `text` to offsets in `text`. Undefined in the middle of a character. */
function realOffsets(text: string): (offset: number) => number | undefined {
  const characters = text.matchAll(CHARACTER);
  let [next, grown] = [characters.next().value, 0];
  return (offset) => {
    for (; next && next.index + grown < offset; next = characters.next().value) {
      const { length } = plainCharacter(next[0]);
      if (next.index + grown + length > offset) return undefined;
      grown += length - next[0].length;
    }
    return offset - grown;
  };
}

/** What the model did not change stays as the file has it. */
function keepCharacters(actual: string, old: string, replacement: string): string {
  const clustersOf = (bytes: string): string[] => fromBytes(bytes).match(CLUSTER) ?? [];
  const [real, quoted] = [clustersOf(actual), clustersOf(old)];
  const parts = diffArrays(quoted, clustersOf(replacement), { maxEditLength: MAX_COMPARED_EDITS });
  if (!parts || real.length !== quoted.length) return replacement;
  let cursor = 0;
  const pieces = parts.map(({ added, removed, value }) => {
    if (added) return value;
    const covered = real.slice(cursor, (cursor += value.length));
    return removed ? [] : covered;
  });
  return bytesOf(pieces.flat().join(""));
}

export function lookAlikeMatches(text: string, old: string, replacement: string, most: number): Replacement[] {
  const [plain, quote] = [plainBytes(text), plainBytes(old)];
  const [realStart, realEnd] = [realOffsets(text), realOffsets(text)];
  const matches: Replacement[] = [];
  for (let at = plain.indexOf(quote); at >= 0 && matches.length <= most; at = plain.indexOf(quote, at + 1)) {
    const [start, end] = [realStart(at), realEnd(at + quote.length)];
    if (start === undefined || end === undefined || CONTINUES_CLUSTER.test(fromBytes(text.slice(end, end + 4))))
      continue;
    matches.push({ start, end, text: keepCharacters(text.slice(start, end), old, replacement) });
  }
  return matches;
}
