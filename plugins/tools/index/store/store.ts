import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "#kernel/api";
import type { Outline } from "../reading/outline.ts";
import { type FileEntry, MARK_BITS, SEGMENT_ENDING } from "./format.ts";
import { Segment } from "./segment.ts";

export interface StoredFile {
  entry: FileEntry;
  segment: Segment;
  /** Its place in the segment. */
  number: number;
  /** False once a later segment describes the file. */
  current: boolean;
}

export const outlineIn = ({ segment, number }: StoredFile): Outline => segment.outline(number);

/** The segments of a folder, seen as one. */
export class Store {
  readonly files = new Map<string, StoredFile>();
  /** Oldest first. */
  readonly segments = new Map<Segment, StoredFile[]>();
  /** Of all the current files. */
  words = 0;

  constructor(readonly folder: string) {}

  /** Takes in what this process or another has written or removed. */
  sync(): void {
    const paths = (ifPresent(() => readdirSync(this.folder)) ?? [])
      .filter((name) => name.endsWith(SEGMENT_ENDING))
      .sort()
      .map((name) => join(this.folder, name));
    const held = [...this.segments.keys()];
    const wanted = paths.flatMap((path) => held.find((each) => each.path === path) ?? Segment.open(path) ?? []);
    const onlyAdds = held.every((segment, at) => wanted[at] === segment);
    if (!onlyAdds) this.forget(held.filter((segment) => !wanted.includes(segment)));
    for (const segment of wanted.slice(this.segments.size)) this.add(segment);
  }

  /** Visits the current files that have the term. */
  each(term: number, visit: (file: StoredFile, mark: number) => void): void {
    for (const [segment, files] of this.segments) {
      const postings = segment.postings(term);
      for (let at = 0; at < postings.length; at++) {
        const file = files[postings[at]! >>> MARK_BITS];
        if (file?.current) visit(file, postings[at]! & ((1 << MARK_BITS) - 1));
      }
    }
  }

  close(): void {
    this.forget([...this.segments.keys()]);
  }

  private forget(closing: Segment[]): void {
    for (const segment of closing) segment.close();
    this.segments.clear();
    this.files.clear();
    this.words = 0;
  }

  private add(segment: Segment): void {
    const files = segment.entries.map((entry, number) => ({ entry, segment, number, current: true }));
    this.segments.set(segment, files);
    for (const file of files) {
      const older = this.files.get(file.entry.path);
      if (older) older.current = false;
      this.words += file.entry.words - (older?.entry.words ?? 0);
      this.files.set(file.entry.path, file);
    }
  }
}
