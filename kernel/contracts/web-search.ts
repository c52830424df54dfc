import type { Ordered } from "./generated/ordered.ts";
import type { Settings } from "./settings.ts";
import type { Point } from "./tokens.ts";

export interface SearchHit {
  title: string;
  url: string;
  snippet?: string;
}

export interface SearchRequest {
  query: string;
  count: number;
  /** The result of `SearchEngine.address`. */
  address: string;
  /** Empty for an engine with no `keyVariables`. */
  key: string;
  /** Honours the proxy variables and the call's time limit, and follows no redirect. */
  fetch: typeof globalThis.fetch;
}

export interface SearchEngine {
  /** The engine's URL, which the permission rules check. Undefined while it is not set up. */
  address(settings: Settings): string | undefined;
  search(request: SearchRequest): Promise<SearchHit[]>;
}

export const SEARCH_ENGINES: Point<Ordered & { keyVariables?: string[] }, SearchEngine> = "searchEngines";
