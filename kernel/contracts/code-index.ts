import type { Action } from "./problems.ts";
import type { Token } from "./tokens.ts";

/** `paths` means that files can be found by name, while their symbols and words are still being read. */
export type IndexState = "empty" | "paths" | "ready" | "failed";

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
  /** The most common first. */
  languages: { name: string; files: number }[];
  /** The top-level folders, the largest first. */
  folders: { name: string; files: number }[];
  frameworks: string[];
  entryPoints: string[];
  testFiles: number;
  /** Present when `embeddingModel` is set. */
  embeddings?: { model: string; files: number };
  /** Why it failed, or why semantic search is not in use. */
  problem?: string;
  /** Commands that fix `problem`. */
  actions?: Action[];
}

export interface CodeSymbol {
  name: string;
  /** Such as `function`, `method`, `class`, `interface`, `type`, `enum`, `module` or `variable`. */
  kind: string;
  /** From 1. */
  line: number;
  endLine: number;
  /** The class or module that contains it. */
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
  /** The symbols that match the query, best first. */
  symbols: CodeSymbol[];
}

export interface IndexQuery {
  /** 10 by default. */
  limit?: number;
  /** Refreshes first, and waits this long for it. Without it, the answer is from what has been read so far. */
  waitMs?: number;
  /** Skips semantic search, which waits for a server. */
  local?: boolean;
  signal?: AbortSignal;
}

/** A workspace's files and symbols. Files are read in another process, which only a refresh starts. */
export interface CodeIndex {
  info(): Promise<IndexInfo>;
  /** For a front end that stays open: refreshes now, after each run and every few minutes. False in a home folder. */
  keepFresh(): Promise<boolean>;
  search(query: string, options?: IndexQuery): Promise<IndexHit[]>;
  /** By name or part of one, best first. `Class.method` narrows it. */
  symbols(query: string, options?: IndexQuery): Promise<SymbolHit[]>;
  /** Reads what has changed, among `paths` or everywhere. */
  refresh(paths?: string[]): Promise<void>;
  /** Deletes the index and reads every file again. */
  rebuild(): Promise<void>;
}

export const CODE_INDEX: Token<CodeIndex> = "code-index";

declare module "./commands.ts" {
  interface CommandJson {
    "index info": IndexInfo | { state: "off" };
  }
}
