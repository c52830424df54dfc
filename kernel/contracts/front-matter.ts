import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

export interface MarkdownFile {
  /** Keys as written. Empty when there is no front matter. */
  data: Record<string, unknown>;
  /** With LF line endings, trimmed. */
  body: string;
  /** The keys whose values could not be read. They are not in `data`; a reader must refuse the file if one is a limit. */
  unreadable: string[];
  /** Mistakes that did not prevent reading. */
  warnings: Omit<Problem, "path">[];
  /** The value of a key, whatever its letter case and separators. */
  get(key: string): unknown;
  /** As `get`, for one line or more of text. Undefined when empty or not text. */
  text(key: string): string | undefined;
  lineOf(key: string): number | undefined;
  /** The body's first paragraph that is not a heading, for use as a default description. */
  opening(): string;
}

export interface FrontMatter {
  /** Reads YAML as people really write it. Throws a `DocumentError` if it is empty, unclosed, or a script. */
  read(text: string): MarkdownFile;
}

export const FRONT_MATTER: Token<FrontMatter> = "front-matter";
