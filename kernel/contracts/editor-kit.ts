// What the native views share, so that each is only a mapping from the engine's data to rows.
import type { CommandResult } from "./commands.ts";
import type { Tree, TreeNode } from "./editor.ts";
import type { Workspace } from "./kernel.ts";
import type { Problem } from "./problems.ts";
import type { Token } from "./tokens.ts";

type Work = () => unknown;

export interface Row extends Pick<TreeNode, "label" | "description" | "tooltip" | "icon" | "expanded"> {
  /** Tells it from its siblings, where the label changes or repeats. */
  id?: string;
  tone?: "good" | "busy" | "warning" | "error" | "muted";
  /** What a click does. */
  open?: Work;
  /** Its menu. A key `merge` stands for the editor action `row.merge`, which has the title and icon. */
  verbs?: Record<string, Work | false | undefined>;
  children?: Row[];
}

export interface Rows {
  rows: Row[];
  /** Listed first. A click opens the file at the line. */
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
  /** Whose `webview/main.tsx` it shows. */
  plugin: string;
  /** The view, with `place: editor`, as which it comes back after a reload. */
  view?: string;
  title: string;
  onMessage(message: FromPage): unknown;
  /** It has been closed, or has gone behind another tab. Its page loads afresh when it is next seen. */
  onHide?(): void;
}

export interface EditorKit {
  tree(read: (workspace: Workspace) => Promise<Rows>): { tree(): Promise<Tree> };
  problemRows(problems: readonly Problem[]): Row[];
  reveal(view: string): Promise<void>;
  /** Runs an engine command with native dialogs, and shows its text as a notification. */
  perform(...words: string[]): Promise<CommandResult | undefined>;
  /** Runs an engine command that only reports. */
  read(...words: string[]): Promise<CommandResult>;
  /** Into the user's settings. It says so if a stronger layer has the last word. */
  saveSetting(key: string, value: unknown): Promise<void>;
  tell(text: string): void;
  confirm(question: string, detail?: string): Promise<boolean>;
  openFile(path: string, line?: number): Promise<void>;
  /** In a read-only editor. The ending of `name` chooses the highlighting. */
  showText(name: string, text: string): Promise<void>;
  tab<ToPage, FromPage>(options: TabOptions<FromPage>): Tab<ToPage>;
  /** The time, with the date unless that is today. */
  when(time: number | string): string;
  /** Such as `1 file` or `1,200 files`. */
  count(amount: number, noun: string): string;
}

export const EDITOR_KIT: Token<EditorKit> = "editor-kit";
