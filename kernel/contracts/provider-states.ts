import type { ProviderSetup } from "./models.ts";
import type { Action } from "./problems.ts";
import type { Token } from "./tokens.ts";

/** A provider that the user has set up. It contains no secret. */
export interface ProviderStatus {
  /** The prefix of its models' names. */
  name: string;
  title: string;
  /**
   * From its last request or check in this process. `unchecked` means that neither has tested its present key.
   * `rejected` is for a key or a cloud's credentials, and `expired` for a sign-in.
   */
  state: "unchecked" | "working" | "rejected" | "expired" | "unreachable" | "failing";
  /** When the state was found, in epoch milliseconds. */
  at?: number;
  /** When its present key and address were first seen, if this process has seen others before. */
  since?: number;
  /** What went wrong, or why the key is still unchecked. */
  detail?: string;
  actions?: Action[];
  uses: ProviderSetup["uses"];
  /** Where its key is, if it is not a saved one, such as `OPENAI_API_KEY in your environment`. */
  keyPlace?: string;
  /** The host and port of its server, if the user chose it. */
  server?: string;
  /** Whether `login` takes its name. */
  canConnect: boolean;
  /** Whether `logout` has something to remove. It never removes a variable. */
  canDisconnect: boolean;
  canCheck: boolean;
}

/** A way to connect a provider that is not set up. `name` is the argument of `login`. */
export interface ProviderOffer {
  name: string;
  title: string;
  description?: string;
  isSecondary: boolean;
}

export interface ProviderStates {
  /** Makes no request. */
  list(): Promise<{ providers: ProviderStatus[]; offers: ProviderOffer[] }>;
  /**
   * Tests a provider that is set up, with a free request. Unless `fresh`, it sends none if this key was checked recently, or if
   * the provider uses a cloud's credentials, because finding those can run the user's programs.
   */
  check(name: string, options?: { fresh?: boolean }): Promise<ProviderStatus | undefined>;
}

export const PROVIDER_STATES: Token<ProviderStates> = "provider-states";
