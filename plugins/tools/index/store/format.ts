// The index is a folder of segments. Each is written once and describes up to a thousand files; where two describe the
// same file, the later name wins. So readers need no lock, and a crash loses only the segment that was being filled.
// A segment is the byte lengths of its sections, then the sections.
import type { ProjectTraits } from "../reading/traits.ts";

/** Contains the format's version. Segments with another ending are not read. */
export const SEGMENT_ENDING = ".v1";
export const SECTIONS = [
  "entries",
  "terms",
  "postingStarts",
  "postings",
  "names",
  "outlineStarts",
  "outlines",
] as const;
export type Section = (typeof SECTIONS)[number];

/** A mark is how often a file's text has a term, and where else it appears. A posting is a file's number and a mark. */
export const MAX_COUNT = 0xfff;
export const IN_SYMBOL = 0x1000;
export const IN_NAME = 0x2000;
export const IN_FOLDER = 0x4000;
export const MARK_BITS = 16;

export interface FileEntry {
  path: string;
  /** Differs once the file has changed. */
  stamp: number;
  /** In epoch seconds. */
  changedAt: number;
  words: number;
  symbols: number;
  traits?: ProjectTraits;
}

export interface FileRecord {
  entry: FileEntry;
  terms: ArrayLike<number>;
  /** One for each term. */
  marks: ArrayLike<number>;
  /** Its symbols' names, in lower case, on one line. */
  names: string;
  /** As JSON. */
  outline: Buffer;
}

const bytesOf = (numbers: ArrayLike<number>): Buffer => Buffer.from(Uint32Array.from(numbers).buffer);

function startsOf(lengths: number[]): number[] {
  let sum = 0;
  return [0, ...lengths.map((length) => (sum += length))];
}

export function encode(records: FileRecord[]): Buffer {
  const byTerm = new Map<number, number[]>();
  for (const [file, { terms, marks }] of records.entries())
    for (let at = 0; at < terms.length; at++) {
      const [term, posting] = [terms[at]!, (file << MARK_BITS) | marks[at]!];
      if (!byTerm.get(term)?.push(posting)) byTerm.set(term, [posting]);
    }
  const terms = Uint32Array.from(byTerm.keys()).sort();
  const lists = Array.from(terms, (term) => byTerm.get(term)!);
  const starts = startsOf(lists.map(({ length }) => length));
  const postings = new Uint32Array(starts.at(-1)!);
  for (const [at, list] of lists.entries()) postings.set(list, starts[at]);
  const sections: Record<Section, Buffer> = {
    entries: Buffer.from(JSON.stringify(records.map(({ entry }) => entry))),
    terms: bytesOf(terms),
    postingStarts: bytesOf(starts),
    postings: bytesOf(postings),
    names: Buffer.from(records.map(({ names }) => names).join("\n")),
    outlineStarts: bytesOf(startsOf(records.map(({ outline }) => outline.length))),
    outlines: Buffer.concat(records.map(({ outline }) => outline)),
  };
  const parts = SECTIONS.map((name) => sections[name]);
  return Buffer.concat([bytesOf(parts.map(({ length }) => length)), ...parts]);
}
