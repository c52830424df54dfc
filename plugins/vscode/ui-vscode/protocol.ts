// The messages between the extension and the chat's page.
import type { Material, Suggestion } from "#kernel/contracts/attachments";
import type { ReviewRequest, TurnChanges } from "#kernel/contracts/editor";
import type { Attachment, LiveEvent, ThreadEvent, UserInput } from "#kernel/contracts/events";
import type { LoginData } from "#kernel/contracts/generated/login";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Intent, SessionState } from "#kernel/contracts/sessions";
import type { ApprovalRequest } from "#kernel/contracts/tools";

/** What the user has not sent yet, and where they were reading. */
export interface Draft extends UserInput {
  /** The event of the first row in view. Absent at the end of the thread. */
  anchor?: number;
  /** The message that is being edited. */
  replaces?: number;
}

export interface ViewState extends Omit<SessionState, "approval"> {
  approval?: ApprovalRequest;
  /** The other program that is running this thread. */
  elsewhere?: string;
  agent: string;
  model?: string;
  effort?: string;
  approvalMode: string;
}

export interface Stats {
  /** The tokens of the last request and its reply, and the most that the model takes. */
  used?: number;
  window?: number;
  /** Over the whole thread, with its subagents. `cost` is null when no price is known. */
  total?: { input: number; output: number; cost: number | null; unpricedRequests: number };
}

export interface SlashCommand {
  name: string;
  description: string;
  usage: string;
  /** The attachment kind whose suggestions complete its first argument. */
  suggest?: string;
}

/** What is true of the folder, whichever thread is shown. */
export interface Surroundings {
  root: string;
  /** Those that are connected. */
  providers: string[];
  hasIndex: boolean;
  /** Empty where the model's name stands for it. */
  assistantName: string;
  logins: LoginData[];
  commands: SlashCommand[];
  /** Configuration that waits for the user's consent, from the folder's root. */
  untrusted: string[];
  problems: { path: string; line?: number; message: string }[];
}

/** What the editor adds to a message, unless its key is in the draft's `omit`. */
export type EditorContext = Partial<Record<"file" | "selection", Attachment>>;

/** The end of a thread, or a stretch before it. `more` says that it has earlier events still. */
export interface Stretch {
  events: readonly (ThreadEvent | LiveEvent)[];
  more: boolean;
}

/** What the page can ask for. */
export interface Queries {
  earlier: (beforeSeq: number) => Promise<Stretch>;
  /** `narrows` is a kind, to be typed further. */
  suggest: (typed: string) => Promise<(Suggestion & { icon?: string; narrows?: boolean })[]>;
  preview: (attachments: Attachment[]) => Promise<Material[]>;
  changes: (seq: number) => Promise<TurnChanges | undefined>;
  account: (none: undefined) => Promise<string>;
  indexState: (none: undefined) => Promise<string | undefined>;
}

export type Blocker = "no-folder" | "restricted";

export type ToPage =
  | { type: "blocked"; by: Blocker }
  | ({ type: "thread"; id: string; draft: Draft } & Stretch)
  | { type: "events"; events: (ThreadEvent | LiveEvent)[] }
  | { type: "state"; state: ViewState }
  | { type: "stats"; stats: Stats }
  | { type: "surroundings"; surroundings: Surroundings }
  | { type: "editorContext"; context: EditorContext }
  | { type: "output"; title: string; text: string }
  /** `unsent` goes back into the composer. */
  | { type: "failure"; error: ErrorRecord; unsent?: Draft }
  | { type: "compose"; input: Draft }
  | { type: "answer"; id: number; value?: unknown }
  | { type: "focus" | "showContext" | "changesMoved" };

export type PageAction = "pickModel" | "pickAgent" | "pickApprovalMode" | "setWorkingDirectory" | "usage";

export type FromPage =
  | { type: "ready" }
  | { type: "intent"; intent: Intent }
  | { type: "command"; line: string }
  | { type: "action"; name: PageAction }
  | { type: "query"; id: number; name: keyof Queries; input: unknown }
  | { type: "draft"; change: Partial<Draft>; cleared: (keyof Draft)[]; threadId: string }
  | { type: "focused"; focused: boolean }
  | { type: "unblock"; by: Blocker }
  /** Goes on in a new thread from just before the message `seq`, or from the end of the turn that holds reply `seq`. */
  | { type: "fork"; seq: number }
  | { type: "review"; request: ReviewRequest }
  | { type: "attachAddresses"; addresses: string[] }
  | { type: "attachText"; name: string; text: string }
  | { type: "openFile"; path: string; line?: number }
  | { type: "openProposal"; path: string }
  | { type: "copy" | "insert"; text: string };
