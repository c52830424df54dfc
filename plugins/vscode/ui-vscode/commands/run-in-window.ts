// Runs the commands that start outside a chat: from the palette, a view or a notification.
import { env } from "vscode";
import { commandText } from "#kernel/api";
import { actsOnThread, type CommandResult, COMMANDS } from "#kernel/contracts/commands";
import type { Action } from "#kernel/contracts/problems";
import type { Session } from "#kernel/contracts/sessions";
import { withDialogs } from "../window/dialogs.ts";
import type { EditorWindow } from "../window/editor-window.ts";
import { runCommand, runEditorSlash, startOf } from "./run-command.ts";
import { shownActions } from "./shown-actions.ts";

/** Also works when a plugin that the chat needs is disabled, because the command may be the one that enables it. */
export async function runInWindow(
  editorWindow: EditorWindow,
  words: string[],
  options: { quiet?: boolean } = {},
): Promise<CommandResult | undefined> {
  const workspace = await editorWindow.workspace();
  const chat = await editorWindow.chat().catch(() => undefined);
  if (chat) return runCommand(chat, words, { ...options, inWindow: !actsOnThread({ command: words }) });
  const commands = await workspace.get(COMMANDS);
  return withDialogs(async (dialogs, signal) => {
    const session = async (): Promise<Session> => (await editorWindow.chat()).session;
    const done = await startOf(words)(commands, { workspace, dialogs, signal, session });
    if (done?.text && !options.quiet) editorWindow.notifications.inform(done.text, done.actions);
    return done;
  });
}

export async function runOrCopy(editorWindow: EditorWindow, { label, command }: Action): Promise<void> {
  const [shown] = shownActions(editorWindow.scope, { actions: [{ label, command }] });
  if (shown && !shown.runnable) {
    await env.clipboard.writeText(shown.line);
    return editorWindow.notifications.inform(`Copied to the clipboard: ${shown.line}`);
  }
  if (!(await runEditorSlash(await editorWindow.workspace(), `/${commandText(command)}`)))
    await runInWindow(editorWindow, command);
}
