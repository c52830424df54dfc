import { isUtf8 } from "node:buffer";
import { SleepyError } from "#kernel/api";
import { ByteText, type Replacement, toBytes, withoutBom } from "./byte-text.ts";
import { notUtf8 } from "./text.ts";

export interface EditRequest {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

export interface Edit {
  after: Buffer;
  replaced: number;
  firstLine: number;
  /** The match differed in indentation or trailing space. */
  loose: boolean;
  /** The match differed in characters that look alike. */
  lookAlike: boolean;
}

/** Enough to show where an ambiguous text occurs, without listing a million blanks. */
const MAX_CANDIDATES = 100;

/** Matches that overlap are ambiguous too, unless all are to be replaced. */
function* exactMatches(text: string, old: string, replacement: string, all: boolean): Generator<Replacement> {
  for (let start = text.indexOf(old); start >= 0; start = text.indexOf(old, start + (all ? old.length : 1)))
    yield { start, end: start + old.length, text: replacement };
}

function firstOf(matches: Iterable<Replacement>): Replacement[] {
  const first: Replacement[] = [];
  for (const match of matches) if (first.push(match) > MAX_CANDIDATES) break;
  return first;
}

/** In Shift-JIS, GBK and Big5, the second byte of a character can be that of an ASCII letter or a backslash. */
function maySplitCharacter(text: string, matches: Iterable<Replacement>): boolean {
  for (const { start, text: fresh } of matches)
    if (text.charCodeAt(start - 1) > 0x80 && /[@-~]/.test(text.charAt(start)) && fresh[0] !== text[start]) return true;
  return false;
}

function noChange(name: string, because: string, next: string): SleepyError {
  return new SleepyError({ code: "edit.no-change", problem: `${name} is unchanged: ${because}.`, next });
}

export async function edit(before: Buffer, request: EditRequest, name: string): Promise<Edit> {
  const file = new ByteText(before);
  const [given, wanted] = [toBytes(request.old_string), toBytes(request.new_string)];
  // A BOM that came along with the first line, as from `cat`, is not part of the text.
  const [old, replacement] =
    withoutBom(given) === given || file.text.includes(given)
      ? [given, wanted]
      : [withoutBom(given), withoutBom(wanted)];
  if (!old && file.text) throw noChange(name, "old_string is empty", "Pass the text to replace, or use write_file.");
  if (old === replacement)
    throw noChange(name, "old_string and new_string are the same", "Put the change in new_string.");

  const all = request.replace_all ?? false;
  const everyExact = (): Iterable<Replacement> =>
    old ? exactMatches(file.text, old, replacement, all) : [{ start: 0, end: 0, text: replacement }];
  const exact = firstOf(everyExact());
  const inexact = !exact.length;
  const spaced = inexact
    ? (await import("./loose-match.ts")).looseMatches(file.text, old, replacement, MAX_CANDIDATES)
    : [];
  const lookAlike = inexact && !spaced.length;
  const alike = lookAlike
    ? (await import("./look-alike-match.ts")).lookAlikeMatches(file.text, old, replacement, MAX_CANDIDATES)
    : [];
  const matches = [...exact, ...spaced, ...alike];
  const [first] = matches;
  if (!first) throw (await import("./mismatch.ts")).absent(file, old, replacement, name);
  if (matches.length > 1 && (inexact || !all))
    throw (await import("./mismatch.ts")).ambiguous(file, matches, { loose: inexact, most: MAX_CANDIDATES }, name);

  if (!isUtf8(before) && maySplitCharacter(file.text, inexact ? matches : everyExact()))
    throw notUtf8(name, "a match starts at a byte that may be the second half of a character");

  const { after, replaced } = file.with(inexact ? matches : everyExact());
  if (after.equals(before))
    throw noChange(name, "the edit results in the same text", "To change whitespace, copy old_string exactly.");
  return { after, replaced, firstLine: file.lineAt(first.start), loose: spaced.length > 0, lookAlike };
}
