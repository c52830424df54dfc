// Edits work on strings with one character for each byte, so that the rest of the file is preserved in any encoding.

const BOM = "\xef\xbb\xbf";
/** Millions of small strings would take many times the memory of their bytes. */
const PIECES_PER_CHUNK = 10_000;

/** A span of `ByteText.text`, and what takes its place. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** The model's text as bytes, with LF line endings. */
export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1").replaceAll("\r\n", "\n");
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function withoutBom(bytes: string): string {
  return bytes.startsWith(BOM) ? bytes.slice(BOM.length) : bytes;
}

export class ByteText {
  /** The file as the model sees it: no BOM, and LF line endings. */
  readonly text: string;
  private readonly bom: string;
  private readonly raw: string;

  constructor(content: Buffer) {
    const bytes = content.toString("latin1");
    this.raw = withoutBom(bytes);
    this.bom = bytes.slice(0, bytes.length - this.raw.length);
    // With a plain string to find, V8 would keep an object for each line.
    this.text = this.raw.replace(/\r\n/g, "\n");
  }

  lineAt(offset: number): number {
    let line = 1;
    for (let at = this.text.indexOf("\n"); at >= 0 && at < offset; at = this.text.indexOf("\n", at + 1)) line++;
    return line;
  }

  /** `replacements` are in order and do not overlap. */
  with(replacements: Iterable<Replacement>): { after: Buffer; replaced: number } {
    const { raw } = this;
    const [pieces, chunks]: [string[], Buffer[]] = [[this.bom], []];
    const rawOffset = this.rawOffsets();
    let [copied, replaced] = [0, 0];
    for (const replacement of replacements) {
      const { start, end, text } = this.narrow(replacement);
      const [from, to] = [rawOffset(start), rawOffset(end)];
      const endings = raw.slice(from, to).match(/\r?\n/g) ?? [];
      let index = 0;
      pieces.push(
        raw.slice(copied, from),
        text.replaceAll("\n", () => (endings[index++] ??= endings.at(-1) ?? this.endingNear(from))),
      );
      copied = to;
      if (++replaced % PIECES_PER_CHUNK === 0) chunks.push(Buffer.from(pieces.splice(0).join(""), "latin1"));
    }
    return { after: Buffer.concat([...chunks, Buffer.from(pieces.join("") + raw.slice(copied), "latin1")]), replaced };
  }

  /** Leaves out the context that is the same on both sides, whose line endings may be mixed. */
  private narrow({ start, end, text }: Replacement): Replacement {
    const most = Math.min(end - start, text.length);
    let [head, tail] = [0, 0];
    while (head < most && this.text[start + head] === text[head]) head++;
    while (head + tail < most && this.text[end - tail - 1] === text[text.length - tail - 1]) tail++;
    return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
  }

  /** Maps rising offsets in `text` to offsets in `raw`, never to the middle of a CRLF. */
  private rawOffsets(): (offset: number) => number {
    let dropped = 0;
    let next = this.raw.indexOf("\r\n");
    return (offset) => {
      for (; next >= 0 && next < offset + dropped; next = this.raw.indexOf("\r\n", next + 2)) dropped++;
      return offset + dropped;
    };
  }

  private endingNear(offset: number): string {
    if (this.raw.length === this.text.length) return "\n";
    const next = this.raw.indexOf("\n", offset);
    return this.raw[(next < 0 ? this.raw.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
  }
}
