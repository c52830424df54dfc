import type { Token } from "./tokens.ts";

export interface SecretStore {
  get(name: string): Promise<string | undefined>;
  set(name: string, value: string): Promise<void>;
  delete(name: string): Promise<void>;
}

/** Keys and tokens, by name. A provider's key is stored under its environment variable's name. */
export interface Secrets extends SecretStore {
  /**
   * From the environment, a trusted project's `.env` (key variables only), then the stores. The options leave out one
   * side, whose key was given for another service.
   */
  get(name: string, options?: { environmentOnly?: boolean; storedOnly?: boolean }): Promise<string | undefined>;
  /** The values read or stored in this process so far, and the provider keys in the environment. It reads no file. */
  known(): string[];
  /**
   * The environment variables that contain provider keys, which commands must not be given. A preset's is among them once it
   * has been read, or if `model`, by default the configured one, is that preset's.
   */
  keyVariables(model?: string): string[];
  /** The files that change when any process changes a shared secret. They need not exist. */
  watchedPaths?(): string[];
}

export interface HostSecrets extends SecretStore {
  names(): Promise<string[]>;
}

export const SECRETS: Token<Secrets> = "secrets";
/** A front end's own store, which `secrets` prefers to the shared one. */
export const HOST_SECRETS: Token<HostSecrets> = "host-secrets";
