import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "#kernel/api";

/** As much as read_file opens by default. */
const MAX_SAVED_BYTES = 10 * 1024 * 1024;
/** The most that is held in memory, whatever the setting. */
const MAX_SHOWN_BYTES = 1024 * 1024;
/** Kept free for our notes and the toolbox's, so that it never has to cut the result. */
const NOTE_CHARS = 500;
const NEWLINE = 10;

function readable(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString()).replaceAll("\r\n", "\n").replaceAll("\0", "").trimEnd();
}

/** Holds the start and the end of a command's output. Once there is more, all of it goes to a file. */
export class Capture {
  private readonly room: number;
  private readonly tail: Buffer[] = [];
  private tailBytes = 0;
  private total = 0;
  private overflow?: { head: Buffer; path: string; saved: number; error?: unknown };

  constructor(
    maxChars: number,
    private readonly folder: string,
  ) {
    const most = Math.min(maxChars || Infinity, MAX_SHOWN_BYTES);
    this.room = Math.max(most - NOTE_CHARS - folder.length, most >> 2);
  }

  add(chunk: Buffer): void {
    this.tail.push(chunk);
    this.tailBytes += chunk.length;
    this.total += chunk.length;
    if (this.total <= this.room) return;
    const unsaved = this.overflow ? chunk : Buffer.concat(this.tail);
    this.overflow ??= {
      // The end gets more of the room, since that is where results and errors are.
      head: unsaved.subarray(0, Math.floor(this.room / 3)),
      path: join(this.folder, `output-${randomUUID().slice(0, 8)}.txt`),
      saved: 0,
    };
    this.save(unsaved);
    while (this.tailBytes - (this.tail[0]?.length ?? 0) >= this.room) this.tailBytes -= this.tail.shift()?.length ?? 0;
  }

  finish(): { text: string; outputFile?: string } {
    const kept = Buffer.concat(this.tail);
    if (!this.overflow) return { text: readable(kept) };
    const { path, saved, error } = this.overflow;
    const [head, tail] = atLineBreaks(this.overflow.head, kept.subarray(this.overflow.head.length - this.room));
    const where = error
      ? `They could not be saved: ${messageOf(error)}`
      : `Use read_file or search_text to see ${saved < this.total ? `the first ${saved} bytes` : "the whole output"} in ${path}`;
    return {
      text: `${readable(head)}\n[${this.total - head.length - tail.length} bytes omitted. ${where} ]\n${readable(tail)}`,
      outputFile: error ? undefined : path,
    };
  }

  private save(bytes: Buffer): void {
    const file = this.overflow;
    if (!file || file.error || file.saved >= MAX_SAVED_BYTES) return;
    const part = bytes.subarray(0, MAX_SAVED_BYTES - file.saved);
    try {
      if (!file.saved) mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(file.path, part, { mode: 0o600 });
      file.saved += part.length;
    } catch (error) {
      file.error = error;
    }
  }
}

/** Drops the broken lines at the gap, unless that would cost more than half of a side. */
function atLineBreaks(head: Buffer, tail: Buffer): [Buffer, Buffer] {
  const [end, start] = [head.lastIndexOf(NEWLINE) + 1, tail.indexOf(NEWLINE) + 1];
  return [end > head.length / 2 ? head.subarray(0, end) : head, start < tail.length / 2 ? tail.subarray(start) : tail];
}
