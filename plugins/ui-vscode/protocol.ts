// The messages between the extension and the chat's page.
import type { Attachment, LiveEvent, ThreadEvent, UserInput } from "#kernel/contracts/events";
import type { LoginData } from "#kernel/contracts/generated/login";
import type { ErrorRecord } from "#kernel/contracts/problems";
import type { Intent, SessionState } from "#kernel/contracts/sessions";
import type { ApprovalRequest } from "#kernel/contracts/tools";

export const APPROVAL_MODES: Record<string, { label: string; description: string }> = {
  ask: { label: "Ask first", description: "Asks before every edit and command" },
  "auto-edits": { label: "Auto edits", description: "Edits files unasked; asks before commands" },
  open: { label: "Open access", description: "Edits files and runs commands unasked" },
};

/** What the user has not sent yet, and where they were reading. */
export interface Draft extends UserInput {
  /** The first row in view. Absent at the end of the thread. */
  row?: number;
}

export interface ViewState extends Omit<SessionState, "approval"> {
  approval?: ApprovalRequest;
  agent: string;
  model?: string;
  approvalMode: string;
}

export interface SlashCommand {
  name: string;
  description: string;
  usage: string;
}

/** What is true of the folder, whichever thread is shown. */
export interface Surroundings {
  connected: boolean;
  logins: LoginData[];
  commands: SlashCommand[];
  /** Configuration that waits for the user's consent, from the folder's root. */
  untrusted: string[];
  problems: { path: string; line?: number; message: string }[];
}

export type Blocker = "no-folder" | "restricted";

export type ToPage =
  | { type: "blocked"; by: Blocker }
  | { type: "thread"; id: string; events: readonly (ThreadEvent | LiveEvent)[]; draft: Draft }
  | { type: "events"; events: (ThreadEvent | LiveEvent)[] }
  | { type: "state"; state: ViewState }
  | { type: "surroundings"; surroundings: Surroundings }
  | { type: "output"; title: string; text: string }
  /** `unsent` goes back into the composer. */
  | { type: "failure"; error: ErrorRecord; unsent?: UserInput }
  | { type: "attach"; attachment: Attachment }
  | { type: "focus" };

export type PageAction = "pickModel" | "pickAgent" | "pickApprovalMode";

export type FromPage =
  | { type: "ready" }
  | { type: "intent"; intent: Intent }
  | { type: "command"; line: string }
  | { type: "action"; name: PageAction }
  | { type: "draft"; threadId: string; draft: Draft }
  | { type: "focused"; focused: boolean }
  | { type: "unblock"; by: Blocker }
  | { type: "trust" }
  | { type: "openFile"; path: string; line?: number }
  | { type: "openProposal"; path: string }
  | { type: "copy" | "insert"; text: string };
