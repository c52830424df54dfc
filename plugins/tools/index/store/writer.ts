import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { replaceFile } from "#kernel/api";
import { encode, type FileRecord, SEGMENT_ENDING } from "./format.ts";
import type { Store } from "./store.ts";

const MAX_FILES = 1000;
const MAX_POSTINGS = 400_000;
/** Each refresh leaves a small segment. Past this many they are merged. */
const MAX_SMALL = 12;
const SMALL_FILES = 50;

export class Writer {
  private records: FileRecord[] = [];
  private postings = 0;

  constructor(
    private readonly store: Store,
    private readonly onWritten: () => void,
  ) {}

  add(record: FileRecord): void {
    this.postings += record.terms.length;
    if (this.records.push(record) >= MAX_FILES || this.postings >= MAX_POSTINGS) this.flush();
  }

  flush(): void {
    if (!this.records.length) return;
    const { folder, segments } = this.store;
    const last = Number.parseInt(basename([...segments.keys()].at(-1)?.path ?? "0"));
    const name = `${String(last + 1).padStart(10, "0")}-${randomUUID()}${SEGMENT_ENDING}`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Not flushed to disk: a segment that a power cut leaves short is noticed, and its files are read again.
    replaceFile(join(folder, name), encode(this.records));
    [this.records, this.postings] = [[], 0];
    this.store.sync();
    this.onWritten();
  }

  /** Rewrites the segments that contain a removed file or are mostly out of date, and merges the small ones. */
  tidy(removed: Set<string>): void {
    const all = [...this.store.segments];
    const mergesSmall = all.filter(([, files]) => files.length < SMALL_FILES).length > MAX_SMALL;
    const spent = all.filter(
      ([, files]) =>
        (mergesSmall && files.length < SMALL_FILES) ||
        files.filter(({ current }) => current).length <= files.length / 2 ||
        (removed.size && files.some(({ entry }) => removed.has(entry.path))),
    );
    for (const [segment, files] of spent) {
      const kept = files.filter(({ current, entry }) => current && !removed.has(entry.path));
      // Another process may have tidied it away meanwhile.
      const records = kept.length && this.store.segments.has(segment) ? segment.records() : [];
      for (const { number } of kept) if (records[number]) this.add(records[number]);
    }
    this.flush();
    for (const [{ path }] of spent) rmSync(path, { force: true });
    this.store.sync();
  }
}
