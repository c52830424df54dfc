import type { Token } from "./tokens.ts";

/** Clears one stream of bytes, in which a secret may be split over chunks. */
export interface StreamFilter {
  /** Holds back an end that could be the start of a secret. */
  push(chunk: Buffer): Buffer;
  /** What was held back. */
  end(): Buffer;
}

/** A file as the model is shown it, for a tool that writes the model's version back. */
export interface RedactedFile {
  shown: Buffer;
  /**
   * Puts each of the file's secrets back where `changed` has its placeholder, and fails if it cannot tell where.
   * `untouched` says that the change neither removed nor added a placeholder. `note` is for the model.
   */
  restore(changed: Buffer, options?: { untouched?: boolean }): { content: Buffer; note?: string };
}

/** For output that a tool stores or shows by itself. What it returns is cleared by the pipeline. */
export interface Redaction {
  /** `thorough` first looks through the whole workspace for secrets, as is done before a tool runs a command. */
  stream(options?: { thorough?: boolean }): StreamFilter;
  /** `name` is for messages. */
  file?(content: Buffer, name: string): RedactedFile;
}

/** What stands in place of a secret. */
export const REDACTED = "[redacted]";
export const REDACTION: Token<Redaction> = "redaction";
