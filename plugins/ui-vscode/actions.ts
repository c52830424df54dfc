import { commands, window } from "vscode";
import type { EditorAction } from "#kernel/contracts/editor";
import type { Chat } from "./chat.ts";
import type { EditorWindow } from "./editor-window.ts";
import { attachmentOf } from "./editors.ts";
import { pickAgent, pickApprovalMode, pickModel, pickThread } from "./pickers.ts";
import { Proposals } from "./proposals.ts";
import { pickCommand } from "./run-command.ts";

async function decide(chat: Chat, approved: boolean, clicked: unknown): Promise<void> {
  const { approval } = chat.session.state();
  if (!approval) return void window.showInformationMessage("Nothing is waiting for approval.");
  void chat.send({ kind: "decide", approved, callId: Proposals.callOf(clicked) ?? approval.request.callId });
  await chat.view.reveal();
}

async function newChat(chat: Chat): Promise<void> {
  chat.show(await chat.conversations.create());
  await chat.view.reveal();
}

async function addToChat(chat: Chat, clicked: unknown): Promise<void> {
  const attachment = await attachmentOf(chat.workspace, clicked);
  if (attachment) chat.view.deliver({ type: "attach", attachment });
  await chat.view.reveal();
}

/** The code of the manifest's `editorActions`. */
export function actionsOf(editorWindow: EditorWindow, extensionId: string): Record<string, EditorAction> {
  const reveal = (): Promise<void> => editorWindow.view.reveal();
  const inChat =
    (action: (chat: Chat, clicked: unknown) => Promise<void>): EditorAction =>
    async (clicked) =>
      action(await editorWindow.chat(), clicked);
  return {
    openChat: reveal,
    focusChat: reveal,
    openSettings: () => commands.executeCommand("workbench.action.openSettings", `@ext:${extensionId}`),
    newChat: inChat(newChat),
    pickThread: inChat(pickThread),
    pickCommand: inChat(pickCommand),
    pickModel: inChat(pickModel),
    pickAgent: inChat(pickAgent),
    pickApprovalMode: inChat(pickApprovalMode),
    stopRun: inChat((chat) => chat.send({ kind: "cancel" })),
    acceptProposal: inChat((chat, clicked) => decide(chat, true, clicked)),
    rejectProposal: inChat((chat, clicked) => decide(chat, false, clicked)),
    addToChat: inChat(addToChat),
  };
}
