import type { ReadAttachment } from "./attachments.ts";
import type {
  LiveEvent,
  PlanStep,
  Question,
  QueuedMessage,
  RunOutcome,
  RunOwnerRef,
  ThreadEvent,
  UserInput,
} from "./events.ts";
import type { Ordered } from "./generated/ordered.ts";
import type { Run } from "./runs.ts";
import type { SettingOverrides } from "./settings.ts";
import type { Thread } from "./threads.ts";
import type { Point, Token, Undo } from "./tokens.ts";
import type { ApprovalRequest, Decision, Effect } from "./tools.ts";

/** All that a front end can ask of a thread. A message's attachments are read when it is sent, even if it then waits. */
export type Intent =
  /** Starts a turn; while one runs, queues it as a follow-up. With `queueId`, it takes the place of that waiting message. */
  | ({ kind: "prompt"; queueId?: string } & UserInput)
  /** Starts a turn in place of the message numbered `seq` and all after it, which stay in the log. Files are not touched. */
  | ({ kind: "replace"; seq: number } & UserInput)
  /** Makes these steps the plan, and tells the model to follow it. */
  | { kind: "plan"; steps: PlanStep[] }
  /** Joins the running turn before its next request; with none running, it is a prompt. */
  | ({ kind: "steer" } & UserInput)
  | { kind: "unqueue"; id: string }
  /** Continues after a pause, a failure, a cancel or a crash, without replaying work. */
  | { kind: "resume" }
  /** Answers the waiting approval, and resumes the run if it had stopped. `callId`, the call's or from `requestId`, guards against a stale click. */
  | ({ kind: "decide"; callId?: string } & Decision)
  /** `callId` is the question's, and guards against a late answer. */
  | ({ kind: "answer"; callId?: string } & UserInput)
  | { kind: "cancel" };

export interface SendOptions {
  /** Up to 64 letters, digits, `-` and `_`. An intent that is sent again with the same id is applied once. */
  id?: string;
  /** Called once the intent has taken effect, which may be long before the run ends. */
  onAccepted?: () => void;
  /** Fail with `thread.idle` instead of starting a run in this process. */
  joinOnly?: boolean;
}

export interface PauseOptions {
  /** How long the calls that are running may take to finish. They are then interrupted. By default there is no limit. */
  waitMs?: number;
  /** Gives up while it waits for them, and lets the run go on. */
  signal?: AbortSignal;
}

export interface SessionOptions {
  /** Whether someone is there to `decide` and `answer`. If not, a run that needs approval pauses. */
  attended?: boolean;
  /** Settings for this session's runs, above every other layer. */
  overrides?: SettingOverrides;
  /** For a subagent: approvals, questions and cancellation go through this run. */
  parent?: Run;
  /** Logged with each run. Any other session that continues the run hands it to this owner. */
  owner?: RunOwnerRef;
  /** Logged with each run. The session is a worker's, so nobody is watching unless they have joined it. */
  background?: boolean;
  /** A new message keeps what was stricter in the thread's last run, as a resumed run does. */
  keepsTerms?: boolean;
}

export interface SessionState {
  /** While the session follows its thread, a run in another process counts too. */
  running: boolean;
  /** Set while another process has the run, such as "a terminal". A client that closes must leave that run alone. */
  elsewhere?: string;
  /** The owner of the thread's last run. */
  owner?: RunOwnerRef;
  /** The run's owner is carrying it out. It takes messages only while the agent is working. */
  handedOver?: boolean;
  /** `effects` hold whole file contents for a diff view, and are there only while the run is live. */
  approval?: { request: ApprovalRequest; effects?: Effect[] };
  question?: Question;
  queue: QueuedMessage[];
  plan: PlanStep[];
  /** Nothing runs, and the last turn did not finish. */
  resumable: boolean;
}

export interface Session {
  readonly thread: Thread;
  state(): SessionState;
  /**
   * Settles when the session is idle again, with the outcome of its last run. Rejects when the intent cannot start:
   * no model, broken settings, a busy thread, nothing to decide or resume. Nothing is logged then. If another process
   * has the run, the intent goes there, and the session follows the run until it ends.
   */
  send(intent: Intent, options?: SendOptions): Promise<RunOutcome>;
  /**
   * Until it is undone, `state`, `setting`, `onEvent` and `onState` also cover what other processes do with the thread:
   * their logged and live events, in order and once each, and a new name or a deletion. It uses no timer while idle.
   */
  follow?(): Undo;
  /** What has streamed and is not in the log yet, for a view that opens in the middle of a run. */
  streamed?(): LiveEvent[];
  /**
   * Ends this process's run between two calls, with the code `paused.background`, so that a worker can resume it. A reply
   * that is streaming is dropped. False if nothing is left to resume.
   */
  pause?(options?: PauseOptions): Promise<boolean>;
  /** The settings that a worker needs in order to run as this session would. */
  overrides?(): SettingOverrides;
  /** What would go with this message if it were sent now, apart from what run hooks add. */
  preview(input: UserInput): Promise<ReadAttachment[]>;
  /**
   * Sets `model`, `agent`, `approvalMode` or any other setting for the next runs. What tightens policy also applies from
   * the running turn's next call. The thread keeps the model, the agent, and a mode that is stricter than the setting.
   * A `model` becomes the `pinnedModel` too, which routing never replaces, unless `values` has its own.
   */
  choose(values: SettingOverrides): void;
  /**
   * The value that the next run will have for a setting. On a task's thread that may be the task's, which must not be
   * carried over to another run. `own` gives the user's value instead.
   */
  setting(key: string, options?: { own?: boolean }): unknown;
  /**
   * Does work that needs a run, such as compacting or undoing, under the thread's lock. Logs no run events. With
   * `alongside`, a run in progress is used instead of refusing. That run may end whenever the work waits.
   */
  withRun<Result>(work: (run: Run) => Promise<Result>, options?: { alongside?: boolean }): Promise<Result>;
  onEvent(listener: (event: ThreadEvent | LiveEvent) => void): Undo;
  /** Called when `state()` may have changed. */
  onState(listener: () => void): Undo;
}

export interface Sessions {
  create(options?: SessionOptions): Session;
  /** A thread that is running in this workspace gives its live session. */
  open(threadId: string, options?: SessionOptions): Session;
  latest(options?: SessionOptions): Session | undefined;
}

/** Handles an intent in the owner's own session, which it passes to `onSession` before it sends anything. */
export type OwnedRun = (options: { signal: AbortSignal; onSession: (session: Session) => void }) => Promise<RunOutcome>;

/** Undefined when the thread is not its own, or when it has finished with it. */
export type RunOwner = (thread: Thread, intent: Intent) => Promise<OwnedRun | undefined>;

/** Sends an intent, and settles when it has taken effect. The run goes on. */
export function deliver(session: Session, intent: Intent, id?: string, joinOnly?: boolean): Promise<void> {
  return new Promise((resolve, reject) => {
    session.send(intent, { id, joinOnly, onAccepted: resolve }).then(() => resolve(), reject);
  });
}

export const SESSIONS: Token<Sessions> = "sessions";
export const RUN_OWNERS: Point<Ordered, RunOwner> = "runOwners";
