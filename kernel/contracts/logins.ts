import type { CommandInput } from "./commands.ts";
import type { LoginData } from "./generated/login.ts";
import type { Point } from "./tokens.ts";

export interface Connection {
  /** `provider/id`, which `login` saves as the user's model. */
  model?: string;
  /** What was done, for the user. */
  text: string;
}

/** One way to connect a model, offered by `login`. */
export interface Login {
  /** Undefined when the user cancelled. */
  connect(input: CommandInput): Promise<Connection | undefined>;
  /** The prefixes of the providers that it has connected. Makes no request. */
  connected(): Promise<string[]>;
  disconnect(provider: string, input: CommandInput): Promise<void>;
}

/** For a provider that needs only a key, which `login` asks for, tries and stores. */
export interface KeyLogin {
  provider: string;
  label: string;
  keyVariable: string;
  /** Fails with `model.auth` if the service refuses the key. */
  check(key: string, signal: AbortSignal): Promise<unknown>;
}

export const LOGINS: Point<LoginData, Login | KeyLogin> = "logins";
