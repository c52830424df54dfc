import { commands, window } from "vscode";
import { messageOf, recordOf } from "#kernel/api";
import type { ActionSource } from "#kernel/contracts/editor";
import type { Scope } from "#kernel/contracts/kernel";
import type { Action } from "#kernel/contracts/problems";
import { shownActions } from "../commands/shown-actions.ts";
import { editorId } from "../ids.ts";
import { plainNotice } from "./dialogs.ts";

/** Notifications with a button for each action. */
export class Notifications {
  /** `scope` knows which commands exist. */
  constructor(private readonly scope: () => Scope) {}

  readonly report = (error: unknown): void => void this.show("showErrorMessage", messageOf(error), recordOf(error));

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
    const clicked = await window[method](plainNotice([text, ...lines].join("\n")), ...buttons);
    if (clicked) await commands.executeCommand(editorId("runAction"), clicked.action);
  }
}
