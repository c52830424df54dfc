import { window } from "vscode";
import type { EditorAction, EditorUi, TreeNode } from "#kernel/contracts/editor";
import type { Action } from "#kernel/contracts/problems";
import { clickedAttachment } from "../chat/attach.ts";
import { type Chat, ISOLATE } from "../chat/chat.ts";
import type { Folder } from "../chat/folder.ts";
import { runOrCopy } from "../commands/run-in-window.ts";
import type { EditorWindow } from "./editor-window.ts";
import { pickInPalette, pickThread } from "../chat/pickers.ts";
import { Proposals } from "../chat/proposals.ts";
import { pickCommand, runCommand } from "../commands/run-command.ts";

/** Answers the proposal that was clicked or has the focus, else the chat's own request. */
async function decide(folder: Folder, used: Chat, approved: boolean, clicked: unknown): Promise<void> {
  if (folder.decisions.isRepeat()) return;
  const proposal = Proposals.sourceOf(
    clicked ?? (used.page.focused ? undefined : window.activeTextEditor?.document.uri),
  );
  const chat = proposal ? await folder.chatIn(folder.pagesShowing(proposal.thread)[0] ?? used.page) : used;
  if (proposal && !proposal.waitsIn(chat.session)) return;
  const intent = folder.decisions.intentFor(chat.session, approved);
  if (!intent) return void window.showInformationMessage("Nothing is waiting for approval.");
  void chat.send(intent);
  await chat.page.reveal();
}

async function newChat(chat: Chat): Promise<void> {
  chat.show(await chat.conversations.create());
  await chat.page.reveal();
}

async function addToChat(chat: Chat, clicked: unknown): Promise<void> {
  const attachment = await clickedAttachment(chat.workspace, clicked);
  if (attachment) chat.page.deliver({ type: "compose", input: { text: "", attachments: [attachment] } });
  await chat.page.reveal();
}

async function showContext({ page }: Chat): Promise<void> {
  page.deliver({ type: "showContext" });
  await page.reveal();
}

/** The code of the manifest's `editorActions`. */
export function editorActionsOf(editorWindow: EditorWindow, ui: EditorUi): Record<string, EditorAction> {
  const { sidebar } = editorWindow;
  const inChat =
    (action: (chat: Chat, clicked: unknown) => Promise<void>): EditorAction =>
    async (clicked) =>
      action(await editorWindow.chat(), clicked);
  return {
    openChat: () => sidebar.reveal(),
    focusChat: editorWindow.blocker ? () => sidebar.reveal() : inChat(({ page }) => page.reveal()),
    newChat: async () => newChat(await editorWindow.chat(sidebar)),
    newIsolatedChat: async () => runCommand(await editorWindow.chat(sidebar), ISOLATE, { inWindow: true }),
    pickThread: async () => pickThread(await editorWindow.chat(sidebar)),
    async moveToTab() {
      const chat = await editorWindow.chat(sidebar);
      const { id, events } = chat.session.thread;
      if (!events.length && !chat.isNewInCheckout) return void editorWindow.openTab(undefined);
      // The tab takes the thread first, because a checkout without a message is removed when no chat shows it.
      const tab = await editorWindow.chat(editorWindow.openTab(id));
      if (!events.length) tab.changeDraft(chat.takeDraft());
      chat.show(await chat.conversations.create());
    },
    pickCommand: inChat(pickCommand),
    pickModel: inChat((chat) => pickInPalette(chat, "model")),
    pickAgent: inChat((chat) => pickInPalette(chat, "agent")),
    pickApprovalMode: inChat((chat) => pickInPalette(chat, "approvalMode")),
    showContext: inChat(showContext),
    stopRun: inChat((chat) => chat.send({ kind: "cancel" })),
    detachRun: () => ui.runCommand(["detach"]),
    acceptProposal: inChat(async (chat, clicked) => decide(await editorWindow.folder(), chat, true, clicked)),
    rejectProposal: inChat(async (chat, clicked) => decide(await editorWindow.folder(), chat, false, clicked)),
    addToChat: inChat(addToChat),
    openPage: (row) => ui.openPage([(row as TreeNode).id]),
    runAction: (action) => runOrCopy(editorWindow, action as Action),
  };
}
