import type { SettingOverrides } from "./settings.ts";
import type { Token, Undo } from "./tokens.ts";

export interface TerminalFrontEnd {
  /** Returns the exit status. */
  run(argv: string[]): Promise<number>;
}

export interface ProtocolServer {
  /** Serves on standard input and output until the client leaves or `signal` fires. `folder` is for a request that has none. */
  serve(options: { folder: string; flags: SettingOverrides; signal: AbortSignal }): Promise<void>;
}

export const ACP_SERVER: Token<ProtocolServer> = "acp-server";
export const TERMINAL: Token<TerminalFrontEnd> = "terminal";
/** The `vscode.ExtensionContext`, which the extension's entry gives the host. */
export const EXTENSION_CONTEXT: Token<unknown> = "extension-context";

export interface LiveReload {
  /** Calls `listener` soon after one of these files or folders changes. They need not exist. */
  watch(paths: string[], listener: () => void): Undo;
}

/** Getting it from a workspace makes that workspace reload when its configuration is saved. */
export const LIVE_RELOAD: Token<LiveReload> = "live-reload";
