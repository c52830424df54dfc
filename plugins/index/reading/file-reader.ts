import { readFileSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { codeOf } from "#kernel/api";
import type { Grammars } from "#kernel/contracts/grammars";
import { isGenerated } from "../file-kinds.ts";
import { importerTerm, keysOfFile, keysOfImport, providerTerm } from "../modules.ts";
import { type FileRecord, IN_FOLDER, IN_NAME, IN_SYMBOL, MAX_COUNT } from "../store/format.ts";
import { stemsOfWord, termOf, wordsIn } from "../words.ts";
import { decode } from "./decode.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { traitsOf } from "./traits.ts";

export const MAX_FILE_BYTES = 1024 * 1024;
const MAX_KNOWN_WORDS = 60_000;
const NO_OUTLINE: Outline = { symbols: [], imports: [] };

export const stampOf = ({ size, mtimeMs, ctimeMs }: Stats): number => termOf(`${size} ${mtimeMs} ${ctimeMs}`);

export class FileReader {
  private readonly known = new Map<string, number[]>();

  constructor(
    private readonly root: string,
    private readonly grammars: Grammars,
  ) {}

  async read(path: string, stats: Stats): Promise<FileRecord> {
    const text = stats.size > MAX_FILE_BYTES || isGenerated(path) ? "" : this.textOf(path);
    const outline = await this.outline(path, text);
    const marks = new Map<number, number>();
    const words = wordsIn(text);
    for (const word of words)
      for (const term of this.termsOf(word)) {
        const count = marks.get(term) ?? 0;
        if (count < MAX_COUNT) marks.set(term, count + 1);
      }
    const mark = (terms: number[], flag: number): void => {
      for (const term of terms) marks.set(term, (marks.get(term) ?? 0) | flag);
    };
    const termsIn = (name: string): number[] => wordsIn(name).flatMap((word) => this.termsOf(word));
    const names = [...new Set(outline.symbols.map(({ name }) => name))].join(" ");
    const importKeys = outline.imports.flatMap((name) => keysOfImport(name, path));
    mark(termsIn(names), IN_SYMBOL);
    mark(termsIn(posix.parse(path).name), IN_NAME);
    mark(termsIn(posix.dirname(path)), IN_FOLDER);
    mark([...keysOfFile(path).map(providerTerm), ...importKeys.map(importerTerm)], 0);
    return {
      entry: {
        path,
        stamp: stampOf(stats),
        changedAt: Math.round(stats.mtimeMs / 1000),
        words: words.length,
        symbols: outline.symbols.length,
        traits: traitsOf(path, text, outline.symbols),
      },
      terms: Uint32Array.from(marks.keys()),
      marks: Uint16Array.from(marks.values()),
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

  private async outline(path: string, text: string): Promise<Outline> {
    const language = text && this.grammars.languageOf(path);
    try {
      return language ? await this.grammars.parse(language, text, outlineOf) : NO_OUTLINE;
    } catch (error) {
      if (codeOf(error) === "grammar.too-slow") return NO_OUTLINE;
      throw error;
    }
  }

  private termsOf(word: string): number[] {
    let terms = this.known.get(word);
    if (!terms) {
      if (this.known.size >= MAX_KNOWN_WORDS) this.known.clear();
      terms = stemsOfWord(word).map(termOf);
      // A copy, because V8 keeps the whole of a file's text alive for a slice of it.
      this.known.set(Buffer.from(word).toString(), terms);
    }
    return terms;
  }
}
