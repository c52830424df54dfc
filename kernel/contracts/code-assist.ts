import type { Session } from "./sessions.ts";
import type { Token } from "./tokens.ts";

/** A place in a file as the editor has it, with `\n` line endings. */
export interface Excerpt {
  /** Absolute. */
  path: string;
  before: string;
  after: string;
}

export interface Rewrite extends Excerpt {
  selected: string;
  instruction: string;
  /** The instructions that this one refines, oldest first, each with the text that `rewrite` returned. */
  earlier?: { instruction: string; result: string }[];
  /** By default the session's, or else the configured one. */
  model?: string;
  /** The request goes where this session's next message would. */
  session?: Session;
}

/** Single requests for code, with no thread and no tools. They change no file. */
export interface CodeAssist {
  /**
   * The text to insert, which is empty when completion is off, the file is protected, or the model has nothing.
   * Unless it is cached or `atOnce`, the request waits for `autocompleteDebounceMs`, so abort it at the next key.
   */
  complete(excerpt: Excerpt, signal: AbortSignal, options?: { atOnce?: boolean }): Promise<string>;
  /** The text to put in place of `selected`. If the model answers in words, they are in an error with the code `NO_CODE`. */
  rewrite(request: Rewrite, signal: AbortSignal): Promise<string>;
}

export const NO_CODE = "edit.no-code";
export const CODE_ASSIST: Token<CodeAssist> = "code-assist";
