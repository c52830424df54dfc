import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Outline } from "../reading/outline.ts";
import { type FileEntry, type FileRecord, MARK_BITS, type Section, SECTIONS } from "./format.ts";

const NONE = new Uint32Array();
const WIDTH = Uint32Array.BYTES_PER_ELEMENT;

/** Keeps only its list of files and its terms in memory, and reads the rest as it is asked for. */
export class Segment {
  readonly entries: FileEntry[];
  private readonly places = new Map<Section, { start: number; length: number }>();
  private readonly terms: Uint32Array;
  private readonly postingStarts: Uint32Array;

  /** Undefined if it is gone or damaged. Its files then count as unread. */
  static open(path: string): Segment | undefined {
    let descriptor: number | undefined;
    try {
      return new Segment(path, (descriptor = openSync(path, "r")));
    } catch {
      if (descriptor !== undefined) closeSync(descriptor);
      return undefined;
    }
  }

  private constructor(
    readonly path: string,
    private readonly descriptor: number,
  ) {
    const lengths = new Uint32Array(SECTIONS.length);
    let start = readSync(descriptor, lengths, 0, lengths.byteLength, 0);
    for (const [at, name] of SECTIONS.entries()) {
      this.places.set(name, { start, length: lengths[at]! });
      start += lengths[at]!;
    }
    if (start !== fstatSync(descriptor).size) throw new Error(`${path} is incomplete.`);
    this.entries = JSON.parse(this.bytes("entries").toString()) as FileEntry[];
    this.terms = this.numbers("terms");
    this.postingStarts = this.numbers("postingStarts");
  }

  postings(term: number): Uint32Array {
    let [low, high] = [0, this.terms.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.terms[middle]! < term) low = middle + 1;
      else high = middle;
    }
    if (this.terms[low] !== term) return NONE;
    return this.numbers("postings", this.postingStarts[low], this.postingStarts[low + 1]);
  }

  /** One line for each file. */
  names(): string[] {
    return this.bytes("names").toString().split("\n");
  }

  outline(file: number): Outline {
    return JSON.parse(this.outlineBytes(file).toString()) as Outline;
  }

  /** What it was made from, so that it can be merged with no file read again. */
  records(): FileRecord[] {
    const names = this.names();
    const records = this.entries.map((entry, file) => ({
      entry,
      terms: [] as number[],
      marks: [] as number[],
      names: names[file]!,
      outline: this.outlineBytes(file),
    }));
    const postings = this.numbers("postings");
    for (const [at, term] of this.terms.entries())
      for (const posting of postings.subarray(this.postingStarts[at], this.postingStarts[at + 1])) {
        const record = records[posting >>> MARK_BITS]!;
        record.terms.push(term);
        record.marks.push(posting & ((1 << MARK_BITS) - 1));
      }
    return records;
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private outlineBytes(file: number): Buffer {
    const [from, to] = this.numbers("outlineStarts", file, file + 2);
    return this.bytes("outlines", from, to);
  }

  private numbers(section: Section, from = 0, to?: number): Uint32Array {
    return new Uint32Array(this.bytes(section, from * WIDTH, to && to * WIDTH).buffer);
  }

  private bytes(section: Section, from = 0, to?: number): Buffer {
    const { start, length } = this.places.get(section)!;
    const bytes = Buffer.alloc(Math.min(to ?? length, length) - from);
    readSync(this.descriptor, bytes, 0, bytes.length, start + from);
    return bytes;
  }
}
