import type { Attachment } from "./events.ts";
import type { Token } from "./tokens.ts";

export interface UserCommandOptions {
  /** Stops the command and its child processes. */
  signal: AbortSignal;
  /** Gets the output as it comes, without secrets. */
  onOutput: (text: string) => void;
}

export interface UserCommands {
  /**
   * Runs a command that the user typed, in the workspace. Policy and the sandbox do not apply. `attachment` tells the
   * model about it, and goes with the user's next message. `failure` is a few words, such as "Exit code 1".
   */
  run(command: string, options: UserCommandOptions): Promise<{ attachment: Attachment; failure?: string }>;
}

export const USER_COMMANDS: Token<UserCommands> = "user-commands";
