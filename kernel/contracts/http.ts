import type { Token } from "./tokens.ts";

export interface PostOptions {
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}

export interface StreamedResponse {
  status: number;
  header(name: string): string | undefined;
  body: AsyncIterable<Uint8Array>;
}

export interface Http {
  /** `fetch`, honouring the proxy variables. */
  fetch: typeof globalThis.fetch;
  /** For model requests: it starts sooner than `fetch` and has no time limit but `signal`. */
  post(url: string, options: PostOptions): Promise<StreamedResponse>;
}

export const HTTP: Token<Http> = "http";
