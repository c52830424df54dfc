import type { Agent } from "./agents.ts";
import type { Compaction } from "./compaction.ts";
import type { Attachment, EventOf, LiveEvent, Question, RunOutcome, UserInput } from "./events.ts";
import type { RunHookData } from "./generated/run-hook.ts";
import type { Scope } from "./kernel.ts";
import type { ModelReply, ToolCall } from "./models.ts";
import type { SettingOverrides, Settings } from "./settings.ts";
import type { Thread, ThreadWriter } from "./threads.ts";
import type { Point, Token } from "./tokens.ts";
import type { ApprovalMode, ApprovalRequest, Decision, Effect, Opinion, PreparedCall } from "./tools.ts";

/** One period of work on a thread, under its lock, with a fixed set of plugins. Its policy can only tighten. */
export interface Run {
  readonly thread: Thread;
  readonly log: ThreadWriter;
  readonly scope: Scope;
  readonly settings: Settings;
  /** The part of `settings` that the session chose. Subagents inherit it. */
  readonly overrides: SettingOverrides;
  readonly agent: Agent;
  /** Every agent whose limits apply to it: its own, one that it had or was given later, and those of the runs above it. */
  readonly limitedBy: readonly Agent[];
  /** For a run that continues after an approval, the start from which its steps and cost are counted. */
  readonly countsFrom: EventOf<"run-start"> | undefined;
  /** The setting, or the agent's or parent's mode where that is stricter. */
  readonly approvalMode: ApprovalMode;
  /** Its commands run in the sandbox if there is one, because it is in auto mode or has been. */
  readonly prefersSandbox: boolean;
  readonly signal: AbortSignal;
  /** For a subagent, the run that started it. */
  readonly parent: Run | undefined;
  /** A user is available to approve and answer. */
  readonly attended: boolean;
  emit(event: LiveEvent): void;
  /** Lets `work` finish while the model thinks. The run does not end before it; a failure becomes a notice. */
  defer(work: Promise<unknown>): void;
  /** The calls of the last reply that have no result yet. */
  openCalls(): ToolCall[];
  /** The run hooks that could be loaded. */
  hooks(): Promise<RunHook[]>;
  /** Logs the request and waits. With nobody to ask, it throws a `paused.approval` error. */
  approve(request: ApprovalRequest, effects: Effect[]): Promise<Decision>;
  /** Undefined when nobody is there to answer. */
  ask(question: Question): Promise<string | undefined>;
  /** What the user attached to their answers to a call's questions. It goes to the model with the call's result. */
  attachedTo(callId: string): Attachment[] | undefined;
  /** Logs the steering messages that have arrived, and says whether there were any. */
  takeSteering(): Promise<boolean>;
}

export interface Loop {
  /**
   * Works until the model has answered, starting with any calls that the log leaves open.
   * An error whose code starts with `paused.` pauses the run; any other fails it.
   */
  run(run: Run): Promise<void>;
}

/** Any of these may throw, to fail or pause the run. */
export interface RunHook {
  onStart?(run: Run): void | Promise<void>;
  /**
   * Sees each user message before it is logged, and may return it changed or with attachments. An edited message takes
   * the events from `replaces` on out of the conversation, after the hooks have accepted it.
   */
  onPrompt?(input: UserInput, run: Run, replaces?: number): UserInput | undefined | Promise<UserInput | undefined>;
  beforeRequest?(run: Run): void | Promise<void>;
  /** After policy has judged a call and not denied it. New arguments are checked, prepared and judged like the model's. */
  rewriteCall?(call: PreparedCall, run: Run): object | undefined | Promise<object | undefined>;
  /** Before the user is asked about a call. `allow` counts only where a guard's would. */
  beforeApproval?(call: PreparedCall, run: Run): Opinion | undefined | Promise<Opinion | undefined>;
  /** After a reply and the results of its calls are logged. */
  afterStep?(reply: ModelReply, run: Run): void | Promise<void>;
  /** When the model has answered. Text returned goes to it as a reminder, and the run continues. */
  beforeFinish?(run: Run): string | undefined | Promise<string | undefined>;
  /** False skips the compaction. */
  beforeCompact?(run: Run, cause: string): void | false | Promise<void | false>;
  /** After a compaction has replaced earlier steps with a summary. */
  afterSummary?(run: Run, compaction: Compaction): void | Promise<void>;
  /** Before `run-end` is logged, however the run ended. */
  onEnd?(run: Run, outcome: RunOutcome): void | Promise<void>;
}

/** The run that a user or a task started: this one, or the one above its subagents. */
export const topOf = (run: Run): Run => (run.parent ? topOf(run.parent) : run);

/** Why the run was stopped, if that was to pause it and not to cancel it. Calls that have not started then stay open. */
export const pauseOf = ({ reason }: AbortSignal): Error | undefined =>
  reason instanceof Error && "code" in reason && String(reason.code).startsWith("paused.") ? reason : undefined;

export const LOOP: Token<Loop> = "loop";
export const RUN_HOOKS: Point<RunHookData, RunHook> = "runHooks";
