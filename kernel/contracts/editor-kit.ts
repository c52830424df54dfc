// What the native views share, so that each is only a mapping from the engine's data to rows.
import type { CommandJson, CommandResult, ResultOf } from "./commands.ts";
import type { ActionSource, Tree, TreeNode } from "./editor.ts";
import type { Workspace } from "./kernel.ts";
import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

type Work = () => unknown;

export interface Row extends Pick<TreeNode, "label" | "description" | "tooltip" | "icon" | "expanded"> {
  /** Identifies the row among its siblings. Needed when the label changes or repeats. */
  id?: string;
  tone?: "good" | "busy" | "warning" | "error" | "muted";
  /** What a click does. */
  open?: Work;
  /** The context menu. A key such as `merge` refers to the editor action `row.merge`, which has the title and icon. */
  verbs?: Record<string, Work | false | undefined>;
  children?: Row[];
}

export interface Rows {
  rows: Row[];
  /** Listed first. A click opens the file at the line. Their actions follow as rows. */
  problems?: readonly Problem[];
  /** Shown above the rows. */
  message?: string;
}

/** A plugin's web page in an editor tab. There is one at most. */
export interface Tab<ToPage> {
  /** `beside` leaves the focus where it is. */
  show(where?: "beside"): void;
  /** Takes over the `vscode.WebviewPanel` that a reload has restored. */
  page(panel: unknown): void;
  post(message: ToPage): void;
  readonly visible: boolean;
  dispose(): void;
}

export interface TabOptions<FromPage> {
  /** The id of the plugin whose `webview/main.tsx` the tab shows. */
  plugin: string;
  /** The view, with `place: editor`, that restores the tab after a reload. */
  view?: string;
  title: string;
  onMessage(message: FromPage): unknown;
  /** The tab was closed or hidden behind another tab. Its page reloads when it is next shown. */
  onHide?(): void;
}

export interface EditorKit {
  tree(read: (workspace: Workspace) => Promise<Rows>): { tree(): Promise<Tree> };
  problemRows(problems: readonly Problem[]): Row[];
  /** A clickable row for each action of some errors, problems or results. */
  actionRows(...sources: ActionSource[]): Row[];
  reveal(view: string): Promise<void>;
  /** Runs an engine command with native dialogs, and shows its text and actions as a notification. */
  perform(...words: string[]): Promise<CommandResult | undefined>;
  /** Runs a read-only engine command. Pass its whole name first, such as `"requests list"`, to get typed JSON. */
  read<Name extends keyof CommandJson>(name: Name, ...args: string[]): Promise<ResultOf<Name>>;
  read(...words: string[]): Promise<CommandResult>;
  /** Saves to the user's settings, and tells the user if a higher-priority layer overrides the value. */
  saveSetting(key: string, value: unknown): Promise<void>;
  tell(text: string): void;
  confirm(question: string, detail?: string): Promise<boolean>;
  openFile(path: string, line?: number): Promise<void>;
  /** @deprecated Use `EditorUi.showText`. */
  showText(name: string, text: string): Promise<void>;
  tab<ToPage, FromPage>(options: TabOptions<FromPage>): Tab<ToPage>;
  /** The time, with the date unless that is today. */
  when(time: number | string): string;
  /** Such as `1 file` or `1,200 files`. */
  count(amount: number, noun: string): string;
}

export const EDITOR_KIT: Token<EditorKit> = "editor-kit";
