import type { ModelDelta, ModelReply, ToolCall } from "./models.ts";
import type { Action, ErrorRecord } from "./problems.ts";
import type { SettingOverrides } from "./settings.ts";
import type { ApprovalRequest, Decision, EffectRecord, Risk, SandboxAccess, ToolDisplay, ToolStatus } from "./tools.ts";

/** An image stored beside the log. */
export interface StoredImage {
  mediaType: string;
  blob: string;
}

/** Identifies something to attach, such as `{ kind: "file", value: "src/a.ts" }`. */
export interface AttachmentRef {
  kind: string;
  value: string;
}

/** Material sent with a prompt, apart from the user's own words. */
export interface Attachment {
  label: string;
  text?: string;
  image?: StoredImage;
  /** Added by a plugin, not by the user. */
  automatic?: boolean;
  /** Stands for the content until the message is sent. */
  ref?: AttachmentRef;
}

export interface UserInput {
  text: string;
  /** The part of `text` that the user wrote, when the rest is data such as piped input. Only its mentions are attached. */
  typed?: string;
  attachments?: Attachment[];
  /** The text of the sent message that `attachments` come from. What it mentions is not attached a second time. */
  fixedText?: string;
  /** Automatic material that this message goes without, such as `index`. */
  omit?: string[];
  /** The prompt command, skill or MCP server's prompt that the text was made from, and what the user typed after it. */
  from?: { name: string; args: string; plugin?: string; server?: string };
  /** The agent and model for the turn that it starts, in place of the session's. */
  using?: { agent?: string; model?: string };
}

export interface QueuedMessage extends UserInput {
  id: string;
  steer: boolean;
  /** The turn that it waited for did not finish, and the user has moved on. It is sent only if they ask. */
  held?: boolean;
}

export interface PlanStep {
  text: string;
  status: "pending" | "active" | "done";
}

export interface Question {
  callId: string;
  question: string;
  options?: string[];
  /** If the user picks `option`, a client that can open a browser opens `url`. The question's text has the address too. */
  opens?: { option: string; url: string };
}

export interface RunOutcome {
  status: "done" | "failed" | "paused" | "cancelled";
  /** Why it failed or paused. */
  error?: ErrorRecord;
  /** The result in the words of the run's owner, if it was handed to one. It is not logged. */
  report?: { text: string; json: unknown; actions?: Action[] };
}

/** The code with which a run pauses when it moves to a worker. The user has nothing to do about it. */
export const MOVED_TO_BACKGROUND = "paused.background";

/** A run's permissions and limits. Whoever resumes it can only tighten them. */
export interface RunTerms {
  /** The policy settings that are not at their defaults, such as the mode, the sandbox and the limits. */
  settings: SettingOverrides;
  /** Those of them that were given for this run alone, and are in no settings file. */
  given?: string[];
  /** Other agents whose limits apply to it, because the user picked another agent before it ended. */
  agents?: string[];
  /** It has been in auto mode, so its commands stay in the sandbox in a stricter mode too. */
  prefersSandbox?: boolean;
}

/** What started a run and has more to do after it, such as a scheduled task. */
export interface RunOwnerRef {
  /** The name of a contribution to `runOwners`. */
  kind: string;
  id: string;
}

/** What the log stores, by event type. A domain's contract adds its own by merging into this interface. */
export interface EventData {
  /** A `steer` message joined a turn that was running; any other starts a turn. `queueId` closes a `queued`. */
  user: UserInput & { steer?: boolean; queueId?: string; intentId?: string };
  /** A message from the engine to the model, which front ends do not show as the user's. A `passive` one awaits no reply. */
  reminder: {
    text: string;
    passive?: boolean;
    /** It says that the project's folder is now at this path. */
    folder?: string;
    /** It says what an undo or redo did to the files. */
    aboutUndo?: boolean;
  };
  assistant: Omit<ModelReply, "finish"> & { finish: ModelReply["finish"] | "cancelled" };
  /** A call that a plugin makes after a reply, such as a check of the edits. The model sees neither it nor its result. */
  "own-call": { call: ToolCall };
  "run-start": {
    agent: string;
    model: string;
    /** The host and port of the model's server, where the user sets its address. */
    server?: string;
    approvalMode: string;
    /** Absent in the logs of 0.1.0. */
    terms?: RunTerms;
    owner?: RunOwnerRef;
    /** It runs in a worker process. */
    background?: boolean;
    /** After an approval: the `run-start` from which its steps and cost are counted. */
    countsFrom?: number;
  };
  /** The user tightened the permissions or limits during the run. These replace those before. */
  terms: RunTerms;
  "run-end": RunOutcome;
  "approval-request": ApprovalRequest;
  approval: Decision & { callId: string; fingerprint: string };
  /** Written before the call does anything: a start with no result means that the process died. */
  "tool-start": {
    callId: string;
    tool: string;
    title: string;
    risk: Risk;
    allowedBy: string;
    effects: EffectRecord[];
    /** What the user can run while the call runs. */
    actions?: Action[];
  };
  /** The call ran, and the sandbox blocked it. It stays open: it starts again if the user allows that. `text` is its output. */
  "tool-blocked": SandboxAccess & { callId: string; text: string };
  "tool-result": {
    callId: string;
    tool: string;
    status: ToolStatus;
    text: string;
    images?: StoredImage[];
    /** What the user attached when they answered the call's question. */
    attachments?: Attachment[];
    /** For front ends and the tool itself; the model does not see it. */
    details?: Record<string, unknown>;
    /** What the user can run to fix a failed call. */
    actions?: Action[];
    /** Only for a tool from a tool source, because no manifest has its icon and view. */
    display?: ToolDisplay;
    /** For a call that was judged and never started. */
    refusal?: { title: string; risk: Risk; by: string };
    durationMs?: number;
  };
  /** `callId` is absent in the logs of 0.1.0. */
  "tools-loaded": { groups: string[]; callId?: string };
  plan: { steps: PlanStep[] };
  question: Question;
  /** A later event with the same `id` replaces it. */
  queued: QueuedMessage;
  unqueued: { id: string };
  /** Settings chosen for this thread, such as its model. `picked` names those that the user has just chosen. */
  choices: { values: SettingOverrides; picked?: string[] };
  /** The conversation continues from just after event `to`. To undo a rewind, rewind to the event before it. */
  rewind: { to: number };
  /** `code` lets the plugin that wrote it find it again. With `asks`, the user is expected to choose one of the actions. */
  notice: {
    level: "info" | "warning";
    text: string;
    code?: string;
    actions?: Action[];
    asks?: boolean;
    /** It says that a failed request is sent again, so that a front end can show a run of these as one line. */
    retry?: { attempt: number; of: number; problem: string };
  };
}

export type EventType = keyof EventData;
export type NewEvent = { [Type in EventType]: { type: Type } & EventData[Type] }[EventType];
/** `seq` counts up from 1; `at` is in epoch milliseconds. Readers must skip types that they do not know. */
export type ThreadEvent = NewEvent & { seq: number; at: number };
export type EventOf<Type extends EventType> = Extract<ThreadEvent, { type: Type }>;

/** Shown as it happens and never stored: the event that follows contains the full content. */
export type LiveEvent =
  | ModelDelta
  | { type: "tool-output"; callId: string; text: string }
  /** What the run waits for, when that is neither a reply nor a tool. With no text, the wait is over. */
  | { type: "phase"; text?: string };
