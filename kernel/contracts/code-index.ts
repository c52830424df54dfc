import type { Token, Undo } from "./tokens.ts";

/** `paths` means that files can be found by name, while their symbols and words are still being read. */
export type IndexState = "off" | "empty" | "paths" | "ready" | "failed";

export interface IndexInfo {
  state: IndexState;
  /** One line for people, such as `Index: 1,204 files, 9,310 symbols`. */
  summary: string;
  files: number;
  /** Files that wait to be read. */
  pending: number;
  symbols: number;
  /** Files beyond `indexMaxFiles`. */
  leftOut: number;
  /** The commonest first. */
  languages: { name: string; files: number }[];
  frameworks: string[];
  entryPoints: string[];
  testFiles: number;
  /** In epoch milliseconds. */
  updatedAt?: number;
  /** Present when `embeddingModel` is set. */
  embeddings?: { model: string; files: number };
  /** Why it failed, or why semantic search is not in use. */
  problem?: string;
}

export interface CodeSymbol {
  name: string;
  /** Such as `function`, `method`, `class`, `interface`, `type`, `enum`, `module` or `variable`. */
  kind: string;
  /** From 1. */
  line: number;
  endLine: number;
  /** The class or module that holds it. */
  container?: string;
}

export interface SymbolHit extends CodeSymbol {
  path: string;
}

export interface IndexHit {
  /** From the workspace root, with forward slashes. */
  path: string;
  language?: string;
  /** The best hit has 1. */
  score: number;
  /** Those that match the query, best first. */
  symbols: CodeSymbol[];
}

export interface IndexQuery {
  /** 10 by default. */
  limit?: number;
  /** Brings the index up to date first. Without it, the answer is from what has been read so far. */
  fresh?: boolean;
  signal?: AbortSignal;
}

/** A workspace's files and symbols. The work is done in another thread, which starts on first use. */
export interface CodeIndex {
  /** As it is now. In a host that stays open, it also starts a refresh, which `onChange` reports. */
  info(): Promise<IndexInfo>;
  search(query: string, options?: IndexQuery): Promise<IndexHit[]>;
  /** By name or part of one, best first. `Class.method` narrows it. */
  symbols(query: string, options?: IndexQuery): Promise<SymbolHit[]>;
  /** Reads what has changed, among `paths` or everywhere. */
  refresh(paths?: string[]): Promise<IndexInfo>;
  /** Forgets everything and reads it again. */
  rebuild(): Promise<IndexInfo>;
  /** Called as the state changes, and a few times a second while files are being read. */
  onChange(listener: (info: IndexInfo) => void): Undo;
}

export const CODE_INDEX: Token<CodeIndex> = "code-index";
