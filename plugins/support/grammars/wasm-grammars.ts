import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import TreeSitter, { type Parser } from "@vscode/tree-sitter-wasm";
import { SleepyError } from "#kernel/api";
import type { Grammars, SyntaxNode } from "#kernel/contracts/grammars";
import { languageOf } from "./file-names.ts";

/** A grammar can backtrack for minutes on hostile text, and blocks the process while it does. */
const MAX_PARSE_MS = 5000;

/** The runtime is one for the process. */
let runtime: Promise<void> | undefined;

export class WasmGrammars implements Grammars {
  private readonly parsers = new Map<string, Promise<Parser>>();

  constructor(private readonly folder: string) {}

  languages(): string[] {
    return [...this.files().keys()];
  }

  languageOf(fileName: string): string | undefined {
    return languageOf(fileName);
  }

  async parse<Result>(language: string, text: string, read: (root: SyntaxNode) => Result): Promise<Result> {
    const loading = this.parsers.get(language) ?? this.load(language);
    this.parsers.set(language, loading);
    const parser = await loading;
    const deadline = Date.now() + MAX_PARSE_MS;
    const tree = parser.parse(text, null, { progressCallback: () => Date.now() > deadline });
    if (!tree) {
      parser.reset();
      throw new SleepyError({ code: "grammar.too-slow", problem: `The ${language} text took too long to parse.` });
    }
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  private files(): Map<string, string> {
    return new Map(
      readdirSync(this.folder).flatMap((name) => {
        const language = /^tree-sitter-(.+)\.wasm(?:\.br)?$/.exec(name)?.[1];
        return language ? [[language, join(this.folder, name)]] : [];
      }),
    );
  }

  private async load(language: string): Promise<Parser> {
    const file = this.files().get(language);
    if (!file)
      throw new SleepyError({
        code: "grammar.unknown",
        problem: `There is no grammar for ${language}.`,
        next: `The available grammars are: ${this.languages().join(", ")}.`,
      });
    await (runtime ??= TreeSitter.Parser.init({ locateFile: (name: string) => join(this.folder, name) }));
    const bytes = readFileSync(file);
    const grammar = await TreeSitter.Language.load(file.endsWith(".br") ? brotliDecompressSync(bytes) : bytes);
    return new TreeSitter.Parser().setLanguage(grammar);
  }
}
