import type { Finding } from "./commands.ts";
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Ordered } from "./generated/ordered.ts";
import type { Action } from "./problems.ts";
import { WORKSPACE } from "./kernel.ts";
import type { Run } from "./runs.ts";
import type { Settings } from "./settings.ts";
import type { Point, Token } from "./tokens.ts";
import type { PreparedCall, ToolContext, ToolResult } from "./tools.ts";

declare module "./events.ts" {
  interface EventData {
    /** A command continues in the background, as the job with this number. */
    job: { id: number };
    /** The model has been told that the job is over. */
    "job-end": { id: number };
  }
}

export interface Launch {
  /** The program and its arguments; no shell sees them. */
  argv: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

export interface LaunchContext {
  /** The command must start in the sandbox. */
  sandboxed: boolean;
  /** The call that waits for the command. Absent for a process that keeps running, and outside the pipeline. */
  call?: PreparedCall;
}

/** Changes how a model's command starts, as a sandbox does. Without `context`, the sandbox setting decides. */
export type LaunchWrapper = (launch: Launch, run: Run, context?: LaunchContext) => Launch | Promise<Launch>;

export interface ScriptOptions {
  cwd: string;
  /** Added to the host's environment. */
  env?: Record<string, string | undefined>;
  input?: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

export interface ScriptResult {
  /** Null when it was stopped, by the time limit or by a signal. */
  exitCode: number | null;
  timedOut: boolean;
  /** The last 1 MiB of each. */
  stdout: string;
  stderr: string;
}

export interface StartOptions {
  cwd: string;
  /** Added to the host's environment, which is without the provider keys. */
  env?: Launch["env"];
  /** For a model's process, to which the sandbox applies. */
  run?: Run;
}

export interface Started {
  child: ChildProcessWithoutNullStreams;
  /** Stops the process and its child processes. Safe to repeat. */
  stop: () => Promise<void>;
}

/** Lets a command outlast its call, as a job. The result then has `details.job`, and tells the model about it. */
export interface Background {
  /** As the user and the model know it. */
  command: string;
  /** `asked` is when the user moves it. `time-limit` is then too, and at the call's time limit. */
  when: "now" | "time-limit" | "asked";
}

/** Keeps only the last frame of each line that a program redraws, such as a progress bar, and removes colours. */
export interface LastFrames {
  /** The text may be split anywhere. */
  write(text: string): void;
  /** The end of the output, which has not been passed on because it may still be redrawn. */
  readonly held: string;
  /** Passes on what is held. */
  flush(): void;
}

export interface Shell {
  readonly kind: "bash" | "powershell";
  /** The arguments that run `command` in this machine's shell. */
  argv(command: string): string[];
  /** A word as this shell reads it back unchanged. */
  quote(word: string): string;
  /** Whether this run's commands start in the sandbox. */
  isSandboxed(run: Run): Promise<boolean>;
  /**
   * Runs a program for a tool: no standard input, no pager, bounded memory, and its whole process tree stopped
   * when the signal fires. `details` has `exitCode` and `cwd`.
   */
  execute(argv: string[], cwd: string, context: ToolContext, background?: Background): Promise<ToolResult>;
  /**
   * As `execute`, for a tool that reads the output itself: up to 10 MiB of it. The exit code is null if it was stopped.
   * If it has become a `job`, the output is the text for the model.
   */
  outputOf(
    command: string,
    cwd: string,
    context: ToolContext,
    background?: Background["when"],
  ): Promise<{ output: string; exitCode: number | null; job?: number }>;
  /** For a caller of `start` that reads the output itself. `onText` gets the text that can no longer be redrawn. */
  lastFrames?(onText: (text: string) => void): Promise<LastFrames>;
  /** Runs a command that the user wrote or trusted, such as a hook's. Policy and the sandbox do not apply. */
  script(command: string, options: ScriptOptions): Promise<ScriptResult>;
  /** Starts a program that keeps running after the call, such as a server. It dies with this process at the latest. */
  start(argv: string[], options: StartOptions): Promise<Started>;
}

export interface Sandbox {
  /** Fails, with the cause, unless commands can be sandboxed on this machine. */
  check(run: Run): Promise<void>;
  /** Whether it works and is used with these settings, as `doctor` reports it. */
  health?(settings: Settings): Promise<Finding>;
  /** Tells the model what the sandbox allows. Auto mode uses only a sandbox that has this, and follows `LaunchContext`. */
  describe?(run: Run): Promise<string>;
  /** Adds to the result of `work`, which runs this call's commands, what the sandbox blocked meanwhile. */
  watch?(call: PreparedCall, run: Run, work: () => Promise<ToolResult>): Promise<ToolResult>;
}

/** The `sandbox` setting. It is undefined when nobody has set it, and then auto mode alone uses the sandbox. */
export const sandboxChoice = (settings: Settings): boolean | undefined =>
  settings.origin("sandbox") === "default" ? undefined : Boolean(settings.get("sandbox"));

/** For the plan of a call whose command the user can move. */
export const BACKGROUND_ACTION: Action = { label: "Move to the background", command: ["background"] };

/** Checks and language servers run the folder's own code, so they need the user's trust, or auto mode's sandbox. */
export async function mayRunProjectCode(run: Run): Promise<boolean> {
  if ((await run.scope.get(WORKSPACE)).trust.trusted) return true;
  return run.approvalMode === "auto" && (await run.scope.get(SHELL)).isSandboxed(run);
}

export const SANDBOX: Token<Sandbox> = "sandbox";
export const SHELL: Token<Shell> = "shell";
export const LAUNCH_WRAPPERS: Point<Ordered, LaunchWrapper> = "launchWrappers";
