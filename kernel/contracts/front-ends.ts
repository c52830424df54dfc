import type { Token } from "./tokens.ts";

export interface TerminalFrontEnd {
  /** Returns the exit status. */
  run(argv: string[]): Promise<number>;
}

export const TERMINAL: Token<TerminalFrontEnd> = "terminal";
/** The `vscode.ExtensionContext`, which the extension's entry gives the host. */
export const EXTENSION_CONTEXT: Token<unknown> = "extension-context";
/** Getting it from a workspace makes that workspace reload when its configuration is saved. */
export const LIVE_RELOAD: Token<object> = "live-reload";
