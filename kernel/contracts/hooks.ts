import type { Hook } from "./generated/hook.ts";
import type { Source } from "./kernel.ts";
import type { Problem } from "./problems.ts";
import type { Run } from "./runs.ts";
import type { Point, Token } from "./tokens.ts";

export type { Hook };

/** An MCP server's question to the user. It has a form's `schema`, or a `url` to open. */
export interface Elicitation {
  server: string;
  message: string;
  schema?: object;
  url?: string;
}

export interface ElicitationAnswer {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
}

/** For the events that hooks cannot see from a run. */
export interface HookEvents {
  /**
   * The user has left one thread for a new one. Both are given by their ids. If the old one is still running, its session
   * ends when `stopped` settles.
   */
  cleared(previous: string, next: string, stopped?: Promise<void>): Promise<void>;
  /** Hooks may answer in the user's place, or change the answer that `ask` gets from them. */
  elicit(elicitation: Elicitation, run: Run, ask: () => Promise<ElicitationAnswer>): Promise<ElicitationAnswer>;
}

export const HOOKS: Point<Hook> = "hooks";
/** The files of Claude Code that set `disableAllHooks`. */
export const HOOK_SWITCHES: Point<{ name: string }> = "hookSwitches";
export const HOOK_EVENTS: Token<HookEvents> = "hook-events";

declare module "./commands.ts" {
  interface CommandJson {
    /** `enabled` is also false if a setting or another file turns the hook off. */
    "hooks list": { items: (Hook & { source: Source; path: string; plugin?: string })[]; problems: Problem[] };
  }
}
