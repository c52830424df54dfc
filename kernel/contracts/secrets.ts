import type { Token } from "./tokens.ts";

/** Keys and tokens, by name. A provider's key is stored under its environment variable's name. */
export interface Secrets {
  /** `environmentOnly` leaves out what `login` stored, which was given for one service and must go to no other. */
  get(name: string, options?: { environmentOnly?: boolean }): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
}

export const SECRETS: Token<Secrets> = "secrets";
/** A front end's own store, which `secrets` prefers to the shared one. */
export const HOST_SECRETS: Token<Secrets> = "host-secrets";
