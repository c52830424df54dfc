import { commands, type ExtensionContext, Range, Uri } from "vscode";
import { inject, injectable } from "#kernel/api";
import type { CommandJson, CommandResult, ResultOf } from "#kernel/contracts/commands";
import { type ActionSource, EDITOR_UI, type EditorUi, type Tree } from "#kernel/contracts/editor";
import type { EditorKit, Row, Rows, Tab, TabOptions } from "#kernel/contracts/editor-kit";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST, type Host, type Workspace } from "#kernel/contracts/kernel";
import type { Problem } from "#kernel/contracts/problems";
import { nodesOf, problemRow } from "./rows.ts";
import { PageTab } from "./tab.ts";

@injectable()
export class Kit implements EditorKit {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext,
  ) {}

  tree(read: (workspace: Workspace) => Promise<Rows>): { tree(): Promise<Tree> } {
    return {
      tree: async () => {
        const { rows, problems = [], message } = await read(await this.ui.workspace());
        return { nodes: nodesOf([...this.problemRows(problems), ...rows]), message };
      },
    };
  }

  problemRows(problems: readonly Problem[]): Row[] {
    const rows = problems.map((problem) => ({
      ...problemRow(problem),
      open: () => this.openFile(problem.path, problem.line),
    }));
    return [...rows, ...this.actionRows(...problems)];
  }

  actionRows(...sources: ActionSource[]): Row[] {
    return this.ui.shownActions(...sources).map((action) => ({
      id: action.line,
      label: action.label,
      description: action.runnable ? undefined : action.line,
      tooltip: action.runnable ? action.line : `Click to copy: ${action.line}`,
      icon: action.runnable ? "arrow-right" : "copy",
      open: () => this.ui.runAction(action),
    }));
  }

  async reveal(view: string): Promise<void> {
    await commands.executeCommand(`sleepycode.${view}.focus`);
  }

  async perform(...words: string[]): Promise<CommandResult | undefined> {
    const result = await this.ui.runCommand(words, { quiet: true });
    // An opened file needs no message, unless there is more to do.
    if (result?.text && (!result.open || result.actions?.length)) this.ui.notify(result.text, result.actions);
    return result;
  }

  read<Name extends keyof CommandJson>(name: Name, ...args: string[]): Promise<ResultOf<Name>>;
  read(...words: string[]): Promise<CommandResult>;
  read(name = "", ...args: string[]): Promise<CommandResult> {
    return this.ui.callCommand([name, ...args]);
  }

  async saveSetting(key: string, value: unknown): Promise<void> {
    const workspace = await this.ui.workspace();
    await this.host.saveSetting(key, value);
    await workspace.reload();
    const origin = workspace.settings.origin(key);
    if (origin !== "user" && origin !== "default")
      this.tell(`The setting "${key}" was saved, but the ${origin} also sets it and has higher priority.`);
  }

  tell(text: string): void {
    this.ui.notify(text);
  }

  confirm(question: string, detail?: string): Promise<boolean> {
    return this.ui.withDialogs((dialogs) => dialogs.confirm(question, detail));
  }

  async openFile(path: string, line?: number): Promise<void> {
    const selection = line && new Range(line - 1, 0, line - 1, 0);
    await commands.executeCommand("vscode.open", Uri.file(path), { selection });
  }

  showText(name: string, text: string): Promise<void> {
    return this.ui.showText(name, text);
  }

  tab<ToPage, FromPage>(options: TabOptions<FromPage>): Tab<ToPage> {
    return new PageTab(this.ui, this.extension.extensionUri, options);
  }

  when(time: number | string): string {
    const date = new Date(time);
    const day = date.toDateString() === new Date().toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
    return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
  }

  count(amount: number, noun: string): string {
    return `${amount.toLocaleString()} ${noun}${amount === 1 ? "" : "s"}`;
  }
}
