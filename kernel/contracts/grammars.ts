import type { Node } from "@vscode/tree-sitter-wasm";
import type { Token } from "./tokens.ts";

export type SyntaxNode = Node;

/** Tree-sitter parsers. The first use of a language loads WebAssembly, which is slow and is never freed. */
export interface Grammars {
  /** The languages that ship with the product, such as `bash`. */
  languages(): string[];
  /** The language to parse a file with, by its name. C is read as `cpp`, which finds errors in some valid C. */
  languageOf(fileName: string): string | undefined;
  /** The tree is freed when `read` returns, so no node may outlive it. */
  parse<Result>(language: string, text: string, read: (root: SyntaxNode) => Result): Promise<Result>;
}

export const GRAMMARS: Token<Grammars> = "grammars";
