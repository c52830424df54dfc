import { commands, env } from "vscode";
import { offerTrust } from "./consent.ts";
import { BLOCKERS, type EditorWindow } from "./editor-window.ts";
import { insertAtCursor, openFile } from "./editors.ts";
import { editorId } from "./ids.ts";
import type { FromPage } from "./protocol.ts";
import { runCommand, submit } from "./run-command.ts";

export async function handlePageMessage(editorWindow: EditorWindow, message: FromPage): Promise<unknown> {
  switch (message.type) {
    case "ready":
      return editorWindow.draw();
    case "focused":
      return commands.executeCommand("setContext", "sleepycode.chatFocused", message.focused);
    case "unblock":
      return commands.executeCommand(BLOCKERS[message.by].command);
    case "action":
      return commands.executeCommand(editorId(message.name));
    case "copy":
      return env.clipboard.writeText(message.text);
    case "insert":
      return insertAtCursor(message.text);
  }
  const chat = await editorWindow.chat();
  const { approval } = chat.session.state();
  switch (message.type) {
    case "intent":
      return submit(chat, message.intent);
    case "command":
      return runCommand(chat, message.line).catch((error: unknown) => chat.fail(error));
    case "draft":
      return chat.saveDraft(message.threadId, message.draft);
    case "trust":
      return offerTrust(chat.workspace);
    case "openFile":
      return openFile(chat.workspace.root, message.path, message.line);
    case "openProposal":
      return approval && chat.proposals.open(approval, chat.workspace.root, message.path);
  }
}
