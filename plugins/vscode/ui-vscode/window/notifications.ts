import { commands, window } from "vscode";
import { codeOf, messageOf, recordOf } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import type { ActionSource } from "#kernel/contracts/editor";
import type { Scope } from "#kernel/contracts/kernel";
import type { Action } from "#kernel/contracts/problems";
import { shownActions } from "../commands/shown-actions.ts";
import { editorId } from "../ids.ts";
import { plainNotice } from "./dialogs.ts";

/** Notifications with a button for each action. */
export class Notifications {
  /** `scope` knows which commands exist, and `thread` is the id of the thread that commands act on. */
  constructor(
    private readonly scope: () => Scope,
    private readonly thread: () => Promise<string>,
  ) {}

  readonly report = (error: unknown): void => {
    // The user's own Cancel is not a failure.
    const method = codeOf(error)?.endsWith(".cancelled") ? "showInformationMessage" : "showErrorMessage";
    void this.show(method, messageOf(error), recordOf(error));
  };

  inform(text: string, actions?: Action[]): void {
    void this.show("showInformationMessage", text, { actions });
  }

  private async show(
    method: "showErrorMessage" | "showInformationMessage",
    text: string,
    source: ActionSource,
  ): Promise<void> {
    const actions = shownActions(this.scope(), source);
    const lines = actions.filter(({ runnable }) => !runnable).map(({ label, line }) => `${label}: ${line}`);
    const buttons = actions.map((action) => ({
      title: action.runnable ? action.label : `Copy "${action.line}"`,
      action,
    }));
    const currentThread = (): Promise<string | undefined> => this.thread().catch(() => undefined);
    const thread = actions.some(actsOnThread) ? await currentThread() : undefined;
    const clicked = await window[method](plainNotice([text, ...lines].join("\n")), ...buttons);
    if (!clicked) return;
    // A notification stays open while the user switches threads.
    if (actsOnThread(clicked.action) && thread !== (await currentThread()))
      return this.inform(`"${clicked.title}" was not run, because it is for a thread that is no longer open.`, [
        { label: "Open that thread", command: ["threads", "open", thread ?? ""] },
      ]);
    await commands.executeCommand(editorId("runAction"), clicked.action);
  }
}
