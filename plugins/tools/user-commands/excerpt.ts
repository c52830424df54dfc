import { stripVTControlCharacters } from "node:util";

/** The start and the end of some output, in bounded memory. The end gets more room, because errors are there. */
export class Excerpt {
  private head = "";
  private tail = "";
  private skipped = 0;

  constructor(private readonly limit: number) {}

  add(text: string): void {
    this.tail += text;
    if (!this.skipped && this.tail.length > this.limit) {
      this.head = this.tail.slice(0, Math.floor(this.limit / 4));
      this.tail = this.tail.slice(this.head.length);
    }
    const excess = Math.max(this.head.length + this.tail.length - this.limit, 0);
    this.skipped += excess;
    this.tail = this.tail.slice(excess);
  }

  text(): string {
    const gap = this.skipped ? `\n[${this.skipped} characters were left out.]\n` : "";
    const text = stripVTControlCharacters(this.head + gap + this.tail).replaceAll("\r", "");
    // A cut may have split a character in two.
    return Buffer.from(text).toString().trimEnd();
  }
}
