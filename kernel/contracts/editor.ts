// What the VS Code plugins share. Only they import `vscode`, so its objects are `unknown` here.
import type { ChangedFile, FileNote, Hunk, ReviewState } from "./changes.ts";
import type { CommandResult, Dialogs, ResultOf } from "./commands.ts";
import type { Attachment, ThreadEvent, UserInput } from "./events.ts";
import type { EditorActionData } from "./generated/editor-action.ts";
import type { EditorViewData } from "./generated/editor-view.ts";
import type { Ordered } from "./generated/ordered.ts";
import type { Workspace } from "./kernel.ts";
import type { Action } from "./problems.ts";
import type { Session } from "./sessions.ts";
import type { Point, Token, Undo } from "./tokens.ts";
import type { PreviewedFile } from "./worktrees.ts";

export type { EditorActionData, EditorViewData };
export { APPROVAL_MODES } from "./approval-modes.ts";

/** Gets the arguments that VS Code passes: the address of a file, or the `TreeNode` that was clicked. */
export type EditorAction = (...args: unknown[]) => unknown;

export interface TreeNode {
  /** Unique in its tree. */
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  /** A codicon, and a theme colour for it. */
  icon?: string;
  color?: string;
  /** What `viewItem` is in the `when` of a menu. */
  context?: string;
  /** The editor action that a click runs, with this node. */
  action?: string;
  children?: TreeNode[];
  expanded?: boolean;
}

export interface Tree {
  nodes: TreeNode[];
  /** Shown above the nodes. */
  message?: string;
}

/** Read-only, unless it has `write`, which Save calls. */
export interface EditorText {
  read(): string | Promise<string>;
  write?(text: string): Promise<void>;
}

export type EditorView =
  /** Read again after each editor action and `onChange`, and when `watch` says so, while it is visible. */
  | { tree(): Promise<Tree>; watch?(listener: () => void): Undo }
  /** Gets its `vscode.WebviewView`; in the editor area, the `vscode.WebviewPanel` that a reload has restored. */
  | { page(view: unknown): void }
  /** Gets the name that `openText` was given, also after a reload. */
  | { text(name: string): EditorText | undefined };

/** An action, with what the editor needs to show it. */
export interface ShownAction extends Action {
  /** What a user would type to run it. */
  line: string;
  /** False if neither the chat nor the palette has its command. Show `line` to copy, in place of a button. */
  runnable: boolean;
}

/** An error record, problem, notice or command result. */
export interface ActionSource {
  actions?: Action[];
  command?: string;
}

export interface EditorUi {
  /**
   * The window's workspace, or that of a session, whose thread may work in a checkout or another folder. Fails in a window
   * with no folder, and in Restricted Mode.
   */
  workspace(session?: Session): Promise<Workspace>;
  /** Works in this folder from now on, also after a reload. Fails while a thread runs. */
  useFolder(path: string): Promise<void>;
  /** The session of the chat that was used last. */
  session(): Promise<Session>;
  /** This window's session of a thread, which is the live one if it runs here. */
  sessionOf(threadId: string): Promise<Session>;
  /** The threads that this window's chats show. Opens nothing. */
  shownSessions(): Session[];
  showThread(threadId: string, where?: "sidebar" | "tab"): Promise<void>;
  /** Puts the input in the composer, or sends it. */
  compose(input: UserInput, options?: { send?: boolean; newThread?: boolean }): Promise<void>;
  /** A `vscode.Uri`, or a `vscode.Range` of it, for `compose`. Fails for a file that may contain credentials. */
  attachmentOf(address: unknown, range?: unknown): Promise<Attachment>;
  /** Runs an engine command with native dialogs. Its text goes to the chat, unless `quiet`. */
  runCommand(words: string[], options?: { quiet?: boolean }): Promise<CommandResult | undefined>;
  /** Runs an engine command such as `["requests list"]` and shows nothing of its result. `session` defaults to the chat's. */
  callCommand<Name extends string>(words: [Name, ...string[]], session?: Session): Promise<ResultOf<Name>>;
  /** The actions of some errors, problems or results, each command once. */
  shownActions(...sources: ActionSource[]): ShownAction[];
  /** Runs the action's command as if the user had typed it. If the editor cannot run it, copies its command line. */
  runAction(action: Action): Promise<void>;
  withDialogs<Result>(work: (dialogs: Dialogs, signal: AbortSignal) => Promise<Result>): Promise<Result>;
  /** Loads a plugin's `webview/main.tsx` into a `vscode.Webview`, under the strict content security policy. */
  loadPage(webview: unknown, plugin: string): void;
  /** The page's name, then the place in it, such as `["settings", "mcp"]`. */
  openPage(address: string[]): Promise<void>;
  /** Shows files of the folder `root` in the multi-file diff editor. It replaces the tab that has the same title. */
  showChanges(title: string, root: string, files: PreviewedFile[]): Promise<void>;
  closeChanges(title: string): Promise<void>;
  /** Shows an error as a notification, with a button for each of its actions. */
  report(error: unknown): void;
  /** Shows a notification, with a button for each action. */
  notify(text: string, actions?: Action[]): void;
  /** @deprecated Returns `text` unchanged. Advice is now data: see `shownActions`. */
  advice(text: string): string;
  /** Opens a read-only editor that survives a reload. The file extension of `name` sets the highlighting. */
  showText(name: string, text: string): Promise<void>;
  /** Opens one of the texts of a view of type `text`. */
  openText(view: string, name: string): Promise<void>;
  /** Whether a tab that the user did not ask for can open now, without covering or closing what they work in. */
  mayOpenTab(): Promise<boolean>;
  /** The folder, its settings or plugins, the thread that is shown, or a thread's state has changed. */
  onChange(listener: () => void): Undo;
  /** Each event that is logged in a thread that this window shows or runs. Another process may have logged it. */
  onThreadEvent(listener: (news: { session: Session; event: ThreadEvent }) => void): Undo;
  /** The window is gone. Call it before the host is disposed, which stops the runs that are still here. */
  close?(): Promise<void>;
}

export interface ReviewedFile extends Omit<ChangedFile, "before" | "after" | "beforeMove" | "hunks"> {
  /** A hunk counts as kept once its whole file is. */
  hunks: (Hunk & { kept: boolean })[];
  state?: ReviewState;
}

export interface PendingChanges {
  files: ReviewedFile[];
  /** If no file is pending: how many were kept, and are not committed. */
  kept: number;
  /** The files of an undo since the last message. Redo reverses it. */
  undone: string[];
}

export interface TurnChanges {
  turn: number;
  files: ReviewedFile[];
  undone: string[];
  uncovered: FileNote[];
}

export interface ReviewRequest {
  /** `restore` lists the files and asks, then undoes this turn and every later one. */
  verb: "diff" | "keep" | "undo" | "redo" | "restore" | "stage" | "commit" | "sourceControl";
  /** Without it, `diff`, `keep` and `undo` take the pending changes, `redo` the last undo, and the rest every turn. */
  turn?: number;
  path?: string;
  hunk?: string;
  /** Includes every later turn. */
  onward?: boolean;
}

/** The service behind the list of pending changes, and each turn's card. */
export interface EditorReview {
  /** The changes of the turn that contains event `seq`. Undefined if that turn changed nothing. */
  changesAt(session: Session, seq: number): Promise<TurnChanges | undefined>;
  /** Only the files in `withHunks` come with their hunks. */
  pendingOf?(session: Session, withHunks: string[]): Promise<PendingChanges>;
  perform(session: Session, request: ReviewRequest): Promise<void>;
  onChange(listener: () => void): Undo;
}

/** Distinguishes the agent's saves from the user's, because VS Code reports both in the same way. */
export interface AgentSaves {
  includes(absolute: string): boolean;
}

/** Activating its plugin starts the VS Code UI. */
export const EDITOR_UI: Token<EditorUi> = "editor-ui";
export const EDITOR_REVIEW: Token<EditorReview> = "editor-review";
export const AGENT_SAVES: Token<AgentSaves> = "agent-saves";
export const EDITOR_ACTIONS: Point<EditorActionData, EditorAction> = "editorActions";
export const EDITOR_VIEWS: Point<EditorViewData, EditorView> = "editorViews";
export const EDITOR_STARTUP: Point<Ordered, () => unknown> = "editorStartup";
