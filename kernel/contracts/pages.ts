// A page is a web page for managing SleepyCode. Any front end that can pass messages to a browser can show it.
import type { CommandResult, Dialogs, ResultOf } from "./commands.ts";
import type { EditorUi, ShownAction } from "./editor.ts";
import type { PageData } from "./generated/page.ts";
import type { Host, Workspace } from "./kernel.ts";
import type { Action, Problem } from "./problems.ts";
import type { Session } from "./sessions.ts";
import type { Point, Token, Undo } from "./tokens.ts";
import type { PreviewedFile } from "./worktrees.ts";

export type { PageData };

/** What the front end that shows a page does for it. */
export interface PageClient extends Pick<
  EditorUi,
  "workspace" | "shownActions" | "runAction" | "showThread" | "shownSessions" | "compose" | "onChange"
> {
  post(message: ToPage): void;
  /** A hidden page is not refreshed. */
  readonly visible: boolean;
  /** Holds the unsaved forms in memory. Pass the same object when the page is opened again. */
  kept: { drafts?: object };
  /** The open chat, if the front end has one. */
  session(): Promise<Session | undefined>;
  /** The page's name, then the place in it, such as `["settings", "mcp"]`. */
  openPage(address: string[]): Promise<void>;
  openFile(path: string, line?: number): Promise<void>;
  openUrl(url: string): Promise<void>;
  /** Shows files of the folder `root` side by side, in the front end's own diff viewer. Absent if it has none. */
  showChanges?(title: string, root: string, files: PreviewedFile[]): Promise<void>;
  closeChanges?(title: string): Promise<void>;
  /** Whether an editor has changes to this file that are not saved. */
  isEditing?(path: string): boolean;
  /** The page has changed something that the front end may show too. */
  refresh(): void;
}

export interface PageRead {
  host: Host;
  workspace: Workspace;
  client: PageClient;
  /** Fires when the page no longer wants the result. */
  signal: AbortSignal;
  /** Runs an engine command, such as `["mcp login", name]`, and shows nothing of its result. */
  command<Name extends string>(this: void, words: [Name, ...string[]]): Promise<ResultOf<Name>>;
}

/** Its `signal` fires only when the user cancels. Closing the page dismisses its questions, and the work goes on. */
export interface PageAct extends PageRead {
  /** Drawn in the page. */
  dialogs: Dialogs;
  /** As `command`, and shows the result's text and actions, and opens its file. */
  perform(this: void, words: [string, ...string[]]): Promise<CommandResult>;
  /** Call it before a form writes a file. It fails if the user has unsaved text there, which the write would put at risk. */
  requireSaved(this: void, path: string): void;
  notify(this: void, text: string, actions?: Action[]): void;
}

/** Inputs and results are JSON. These functions only connect the page to services and commands. */
export interface Page {
  /** They change nothing and ask nothing. The page calls them again whenever something may have changed. */
  reads: Record<string, (input: never, call: PageRead) => unknown>;
  acts: Record<string, (input: never, call: PageAct) => unknown>;
  /** Reports changes other than reloads and the client's `onChange`. Called again after each reload. */
  watch?(workspace: Workspace, changed: () => void): Promise<Undo | undefined>;
}

/** The acts that every page has. */
export interface CommonActs {
  openPage(address: string[]): Promise<void>;
  openFile(place: { path: string; line?: number }): Promise<void>;
  openUrl(url: string): Promise<void>;
  runAction(action: Action): Promise<void>;
}

export interface PageNotice {
  text: string;
  actions: ShownAction[];
}

export interface PageFailure extends PageNotice {
  code: string;
  /** From the error's `details.fields`: the mistake in each field of a form. */
  fields?: Record<string, string>;
}

/** A problem, with the actions that the client can offer for it. */
export type PageProblem = Omit<Problem, "actions"> & { actions: ShownAction[] };

export const pageProblems = (problems: readonly Problem[], client: PageClient): PageProblem[] =>
  problems.map((problem) => ({ ...problem, actions: client.shownActions(problem) }));

export type PageQuestion = { text: string } & (
  | { kind: "confirm"; detail?: string; yes: string; no?: string }
  | { kind: "pick"; choices: Parameters<Dialogs["pick"]>[1] }
  | { kind: "input"; secret?: boolean; initial?: string }
);

export type FromPage =
  /** The page has loaded. Calls with the ids of an earlier load are no longer answered. */
  | { type: "ready" }
  | { type: "read" | "act"; id: number; name: string; input?: unknown }
  | { type: "cancel"; id: number }
  | { type: "drafts"; drafts: object }
  | { type: "answer"; question: number; value?: string | boolean };

export type ToPage =
  | { type: "result"; id: number; value?: unknown; failure?: PageFailure }
  | { type: "progress"; id: number; text: string }
  | { type: "question"; id: number; question: PageQuestion }
  | { type: "withdraw"; question: number }
  /** A neutral one is not a result, and may be bad news. */
  | { type: "notice"; notice: PageNotice; isNeutral?: boolean }
  | { type: "navigate"; route: string[] }
  | { type: "drafts"; drafts: object }
  | { type: "changed" };

/** One open page. */
export interface PageConnection {
  receive(message: FromPage): void;
  /** Goes to a place in the page, once it has loaded. */
  navigate(route: string[]): void;
  /** Makes the page read its data again. */
  refresh(): void;
  dispose(): void;
}

export interface Pages {
  connect(name: string, client: PageClient): PageConnection;
}

export const PAGES: Token<Pages> = "pages";
export const PAGE_LIST: Point<PageData, Page> = "pages";
