import type { Token } from "./tokens.ts";

export interface Http {
  /** `fetch`, honouring the proxy variables. */
  fetch: typeof globalThis.fetch;
}

export const HTTP: Token<Http> = "http";
