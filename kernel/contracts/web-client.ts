import type { Token } from "./tokens.ts";

export interface WebClient {
  /** The address at which another device opens this thread. It has no token. Undefined if no address is known. */
  linkTo(threadId: string): Promise<string | undefined>;
}

export const WEB_CLIENT: Token<WebClient> = "web-client";
