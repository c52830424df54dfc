import type { Token } from "./tokens.ts";

/** Clears one stream of bytes, in which a secret may be split over chunks. */
export interface StreamFilter {
  /** Holds back an end that could be the start of a secret. */
  push(chunk: Buffer): Buffer;
  /** What was held back. */
  end(): Buffer;
}

/** For output that a tool stores or shows by itself. What it returns is cleared by the pipeline. */
export interface Redaction {
  stream(): StreamFilter;
}

export const REDACTION: Token<Redaction> = "redaction";
