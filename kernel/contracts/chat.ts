// The messages between the chat's page and the front end that shows it.
import type { ReadAttachment, Suggestion } from "./attachments.ts";
import type { Choice, CommandResult } from "./commands.ts";
import type { ActionSource, PendingChanges, ReviewRequest, ShownAction, TurnChanges } from "./editor.ts";
import type { Attachment, LiveEvent, StoredImage, ThreadEvent, UserInput } from "./events.ts";
import type { LoginData } from "./generated/login.ts";
import type { ProviderData } from "./generated/provider.ts";
import type { ErrorRecord, Problem } from "./problems.ts";
import type { Intent, SessionState } from "./sessions.ts";
import type { UsageTotal } from "./spending.ts";
import type { ApprovalRequest, ToolDisplay } from "./tools.ts";

/** What the user has not sent yet, and where they were reading. */
export interface Draft extends UserInput {
  /** The event of the first row in view. Absent at the end of the thread. */
  anchor?: number;
  /** The message that is being edited. */
  replaces?: number;
  /** What was in the composer when the edit began. It comes back when the edit is sent or cancelled. */
  aside?: UserInput;
  /** What was left unsent in the last new chat of this place. The user can bring it back. */
  earlier?: UserInput;
  /** The id of the selection that the user has switched off. */
  selectionOff?: string;
  /** It was typed in a new chat that has a checkout of its own. */
  isForCheckout?: boolean;
}

export interface ViewState extends Omit<SessionState, "approval"> {
  approval?: ApprovalRequest;
  agent: string;
  model?: string;
  effort?: string;
  approvalMode: string;
}

export interface Stats {
  /** The tokens of the last request and its reply, and the size of the model's context window. */
  used?: number;
  window?: number;
  /** Over the whole thread, with its subagents. */
  total?: UsageTotal;
}

export interface SlashCommand {
  name: string;
  description: string;
  usage: string;
  /** For a plugin's command, `PLUGIN:NAME`, which finds it too. */
  fullName?: string;
  /** The attachment kind whose suggestions complete its first argument. */
  suggest?: string;
  rank?: number;
  /** It comes from the user or the project, and not with SleepyCode. */
  isOwn?: boolean;
}

export interface ToolDisplays {
  declared: (ToolDisplay & { name: string })[];
  /** For the tools of a tool source, whose names are known only at run time. */
  prefixes: { prefix: string; icon: string }[];
}

/** What a command printed. */
export interface CommandOutput extends Pick<CommandResult, "parts" | "format" | "actions"> {
  title: string;
  text: string;
}

/** `after` is the thread's last event when the command ended. */
export type PlacedOutput = CommandOutput & { after: number };

/** Facts about the folder that do not depend on the thread. */
export interface FolderInfo {
  root: string;
  /** What the rows call `root`, if not "the project folder". */
  rootName?: string;
  /** The connected providers. */
  providers: string[];
  hasIndex: boolean;
  /** A model is connected, and the user is new and has not chosen an approval mode. */
  asksForMode: boolean;
  /** The user has not said whether runs should continue when the window closes. */
  asksToKeepRunning?: boolean;
  /** Set if the thread does not work in the window's own folder. */
  away?: { name: string; isCheckout: boolean };
  /** If it is empty, the model's name is shown. */
  assistantName: string;
  logins: LoginData[];
  /** By provider. */
  planNotices: Record<string, ProviderData["planNotice"]>;
  commands: SlashCommand[];
  /** The configuration files that the user has not trusted yet, relative to the root. */
  untrusted: string[];
  /** The plugins that the project lists, which the user lacks and has not declined. */
  missingPlugins: string[];
  problems: Problem[];
  tools: ToolDisplays;
}

/** What the editor adds to a new message, unless the user switches it off. */
export interface EditorContext {
  file?: Attachment;
  selection?: Attachment;
  /** It stays the same when an edit elsewhere in the file moves the selected text. */
  selectionId?: string;
  /** The whole lines of the selection. */
  selectedLines?: string;
}

/** Consecutive events of a thread. `more` is true if the thread has earlier events. */
export interface EventRange {
  events: readonly (ThreadEvent | LiveEvent)[];
  more: boolean;
}

/** Each picker is named after the setting that it chooses. */
export type PickerName = "agent" | "model" | "reasoningEffort" | "approvalMode";

export interface PickerItem extends Choice {
  icon?: string;
  group?: string;
  isCurrent?: boolean;
  /** Picking it shows this picker, and chooses nothing. */
  opens?: PickerName;
}

export interface PickerContent {
  title: string;
  choices: PickerItem[];
  /** Listed after the choices, whatever the filter says. */
  actions?: PickerItem[];
  /** Why choices are missing. */
  problems?: string[];
  /** Says which choices are still to come. */
  waiting?: string;
  note?: string;
  hasFilter?: boolean;
}

/** What the page can ask for. */
export interface Queries {
  earlier: (beforeSeq: number) => Promise<EventRange>;
  /** An item with `narrows` is an attachment kind, after which the user keeps typing. */
  suggest: (typed: string) => Promise<(Suggestion & { icon?: string; narrows?: boolean })[]>;
  preview: (message: UserInput) => Promise<ReadAttachment[]>;
  changes: (seq: number) => Promise<TurnChanges | undefined>;
  /** Only the named files come with their hunks. */
  pending: (withHunks: string[]) => Promise<PendingChanges | undefined>;
  /** As a data URL. Undefined if its file is gone. */
  image: (image: StoredImage) => Promise<string | undefined>;
  account: (none: undefined) => Promise<string>;
  indexState: (none: undefined) => Promise<string | undefined>;
  actions: (sources: ActionSource[]) => Promise<ShownAction[]>;
}

export type Blocker = "no-folder" | "restricted";

export type ToPage =
  | { type: "blocked"; by: Blocker }
  | ({ type: "thread"; id: string; draft: Draft; place?: string; outputs?: PlacedOutput[] } & EventRange)
  | { type: "events"; events: (ThreadEvent | LiveEvent)[] }
  | { type: "state"; state: ViewState }
  | { type: "stats"; stats: Stats }
  /** A new chat has no name. */
  | { type: "threadName"; name?: string }
  | { type: "folderInfo"; folderInfo: FolderInfo }
  | { type: "editorContext"; context: EditorContext }
  | { type: "output"; output: CommandOutput }
  | { type: "openPicker"; picker: PickerName }
  | { type: "pickerContent"; picker: PickerName; content: PickerContent }
  /** `unsent` goes back into the composer. */
  | { type: "failure"; error: ErrorRecord; unsent?: Draft }
  | { type: "compose"; input: Draft }
  /** Another page shows the same thread, and has changed its draft. */
  | { type: "draft"; draft: Draft }
  | { type: "answer"; id: number; value?: unknown }
  | { type: "focus" | "showContext" | "changesUpdated" };

/** The only editor actions that the page may run. */
export const PAGE_ACTIONS = ["setWorkingDirectory", "usage", "worktreesView.show"] as const;
export type PageAction = (typeof PAGE_ACTIONS)[number];

export type FromPage =
  | { type: "ready" }
  | { type: "intent"; intent: Intent }
  /** `command` runs the engine's command. `runAction` prefers the editor action of that name, as typing it would. */
  | { type: "command" | "runAction"; words: string[]; quiet?: boolean }
  | { type: "defaultMode"; mode: string }
  /** Without `keeps`, the question is only closed. */
  | { type: "keepRunning"; keeps?: boolean }
  | { type: "editorAction"; name: PageAction }
  /** Answered by `pickerContent`, and again whenever more choices arrive. */
  | { type: "fillPicker"; picker: PickerName }
  | { type: "pick"; picker: PickerName; value: string }
  | { type: "query"; id: number; name: keyof Queries; input: unknown }
  | { type: "draft"; change: Partial<Draft>; cleared: (keyof Draft)[]; threadId: string }
  | { type: "focused"; focused: boolean; inUse?: boolean }
  | { type: "unblock"; by: Blocker }
  /** Continues in a new thread from just before the message `seq`, or from the end of the turn that contains reply `seq`. */
  | { type: "fork"; seq: number }
  | { type: "review"; request: ReviewRequest }
  | { type: "pickFiles" }
  | { type: "attachAddresses"; addresses: string[] }
  | { type: "attachText"; name: string; text: string }
  | { type: "openFile"; path: string; line?: number }
  | { type: "openProposal"; path: string }
  /** What is typed in the card of the request with this id, for an answer by key or from the diff's title bar. */
  | { type: "approvalNote"; request: string; text: string }
  | { type: "copy" | "insert"; text: string };

export const OPEN_FILE_NOTE = "The user has this file open in the editor.";

/** The engine's plugins add their own automatic attachments to each message that is sent. */
const isFromUser = ({ automatic, text }: Attachment): boolean => !automatic || text === OPEN_FILE_NOTE;

/** A sent message, to be sent again with the attachments that it had then. */
export function toResend({ text, attachments = [] }: UserInput): UserInput {
  return { text, attachments: attachments.filter(isFromUser), fixedText: text };
}

export const LIVE_OUTPUT_CHARACTERS = 20_000;

/** Adds an event to a list, joining it to the last when both are pieces of one stream. */
export function appendJoined(events: (ThreadEvent | LiveEvent)[], event: ThreadEvent | LiveEvent): void {
  const last = events.at(-1);
  if (event.type === "tool-output" && last?.type === event.type && last.callId === event.callId)
    events[events.length - 1] = { ...event, text: (last.text + event.text).slice(-LIVE_OUTPUT_CHARACTERS) };
  else if ((event.type === "text-delta" || event.type === "reasoning-delta") && last?.type === event.type)
    events[events.length - 1] = { ...event, text: last.text + event.text };
  else events.push(event);
}
