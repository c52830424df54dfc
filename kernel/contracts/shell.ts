import type { Ordered } from "./generated/ordered.ts";
import type { Run } from "./runs.ts";
import type { Point, Token } from "./tokens.ts";
import type { ToolContext, ToolResult } from "./tools.ts";

export interface Launch {
  /** The program and its arguments; no shell sees them. */
  argv: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

/** Changes how a model's command starts, as a sandbox does. */
export type LaunchWrapper = (launch: Launch, run: Run) => Launch | Promise<Launch>;

export interface Shell {
  readonly kind: "bash" | "powershell";
  /** The arguments that run `command` in this machine's shell. */
  argv(command: string): string[];
  /**
   * Runs a program for a tool: no standard input, no pager, bounded memory, and its whole process tree ended
   * when the signal fires. `details` has `exitCode` and `cwd`.
   */
  execute(argv: string[], cwd: string, context: ToolContext): Promise<ToolResult>;
}

export const SHELL: Token<Shell> = "shell";
export const LAUNCH_WRAPPERS: Point<Ordered, LaunchWrapper> = "launchWrappers";
