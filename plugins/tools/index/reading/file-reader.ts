import { readFileSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { isGenerated } from "../file-kinds.ts";
import { importerTerm, keysOfFile, keysOfImport, providerTerm } from "../modules.ts";
import { type FileRecord, IN_FOLDER, IN_NAME, IN_SYMBOL } from "../store/format.ts";
import { termOf } from "../words.ts";
import { decode } from "./decode.ts";
import type { ParserThread } from "./parser-thread.ts";
import { TermCounter } from "./term-counter.ts";
import { traitsOf } from "./traits.ts";

export const MAX_FILE_BYTES = 1024 * 1024;

export const stampOf = ({ size, mtimeMs, ctimeMs }: Stats): number => termOf(`${size} ${mtimeMs} ${ctimeMs}`);

export class FileReader {
  private readonly counter = new TermCounter();

  constructor(
    private readonly root: string,
    private readonly parser: ParserThread,
  ) {}

  async read(path: string, stats: Stats): Promise<FileRecord> {
    const text = stats.size > MAX_FILE_BYTES || isGenerated(path) ? "" : this.textOf(path);
    const outline = await this.parser.outline(path, text);
    const names = [...new Set(outline.symbols.map(({ name }) => name))].join(" ");
    const importKeys = outline.imports.flatMap((name) => keysOfImport(name, path));
    const words = this.counter.add(text);
    this.counter.add(names, IN_SYMBOL);
    this.counter.add(posix.parse(path).name, IN_NAME);
    this.counter.add(posix.dirname(path), IN_FOLDER);
    return {
      entry: {
        path,
        stamp: stampOf(stats),
        changedAt: Math.round(stats.mtimeMs / 1000),
        words,
        symbols: outline.symbols.length,
        traits: traitsOf(path, text, outline.symbols),
      },
      ...this.counter.take([...keysOfFile(path).map(providerTerm), ...importKeys.map(importerTerm)]),
      names: names.toLowerCase(),
      outline: Buffer.from(JSON.stringify(outline)),
    };
  }

  /** A file that cannot be read is still found by its name. */
  private textOf(path: string): string {
    try {
      return decode(readFileSync(join(this.root, path))) ?? "";
    } catch {
      return "";
    }
  }
}
