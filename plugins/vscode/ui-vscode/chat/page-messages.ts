import { commands, env, Uri } from "vscode";
import { type FromPage, PAGE_ACTIONS } from "#kernel/contracts/chat";
import type { Attachment } from "#kernel/contracts/events";
import { attachmentAt, pickFiles, textAttachment } from "./attach.ts";
import { type Chat, refuseIfFolderIsGone } from "./chat.ts";
import { applyPick, fillPicker } from "./choices.ts";
import { forkAt, offerRestore } from "./earlier-messages.ts";
import { BLOCKERS } from "../window/blockers.ts";
import { insertAtCursor, openFile } from "../window/editors.ts";
import { editorId } from "../ids.ts";
import type { Page } from "./page.ts";
import { queriesOf } from "./queries.ts";
import { runAction, runCommand, submit } from "../commands/run-command.ts";

/** The window that a page is in. */
interface PageOwner {
  draw(page: Page): Promise<void>;
  noteFocus(page: Page, focused: boolean, inUse?: boolean): void;
  chat(page: Page): Promise<Chat>;
}

async function handleInChat(chat: Chat, message: FromPage): Promise<unknown> {
  const { session, workspace, folder, page } = chat;
  const attach = (attachment: Attachment): void =>
    page.post({ type: "compose", input: { text: "", attachments: [attachment] } });
  const attachAll = async (addresses: Uri[]): Promise<void> => {
    for (const address of addresses)
      await attachmentAt(workspace, address.scheme === "vscode-remote" ? Uri.file(address.path) : address).then(
        attach,
        (error: unknown) => chat.fail(error),
      );
  };
  switch (message.type) {
    case "intent": {
      const { intent } = message;
      if (intent.kind === "replace" && !(await offerRestore(chat, intent))) return;
      return submit(chat, intent);
    }
    case "command":
      return runCommand(chat, message.words, { quiet: message.quiet });
    case "defaultMode":
      return runCommand(chat, ["permissions", "default", message.mode], { quiet: true });
    case "keepRunning":
      return folder.keepRunning.answer(message.keeps);
    case "runAction":
      return runAction(chat, message.words);
    case "fillPicker":
      return fillPicker(chat, message.picker, (content) =>
        page.post({ type: "pickerContent", picker: message.picker, content }),
      );
    case "pick":
      return applyPick(chat, message.picker, message.value);
    case "query": {
      let value: unknown;
      try {
        value = await queriesOf(chat)[message.name](message.input as never);
      } finally {
        page.post({ type: "answer", id: message.id, value });
      }
      return;
    }
    case "draft": {
      if (message.threadId !== session.thread.id) return;
      const cleared = Object.fromEntries(message.cleared.map((key) => [key, undefined]));
      chat.changeDraft({ ...message.change, ...cleared });
      for (const other of folder.pagesShowing(message.threadId).filter((each) => each !== page))
        other.post({ type: "draft", draft: folder.drafts.of(chat.draftOwner) });
      return;
    }
    case "fork":
      return forkAt(chat, message.seq);
    case "review":
      if (message.request.verb !== "diff") refuseIfFolderIsGone(session);
      return (await chat.review)?.perform(session, message.request);
    case "attachText":
      return attach(await textAttachment(workspace, message.name, message.text));
    case "attachAddresses":
      return attachAll(message.addresses.map((text) => Uri.parse(text)));
    case "pickFiles":
      await attachAll(await pickFiles(workspace));
      return page.reveal();
    case "openFile":
      return openFile(session.thread.header.workspace, message.path, message.line);
    case "approvalNote":
      return folder.decisions.keepNote(session, message.request, message.text);
    case "openProposal":
      return folder.proposals.open(session, message.path);
  }
}

export async function handlePageMessage(editorWindow: PageOwner, page: Page, message: FromPage): Promise<unknown> {
  switch (message.type) {
    case "ready":
      return editorWindow.draw(page);
    case "focused":
      return editorWindow.noteFocus(page, message.focused, message.inUse);
    case "unblock":
      return commands.executeCommand(BLOCKERS[message.by].command);
    case "editorAction":
      if (!PAGE_ACTIONS.includes(message.name)) return;
      editorWindow.noteFocus(page, true, true);
      return commands.executeCommand(editorId(message.name));
    case "copy":
      return env.clipboard.writeText(message.text);
    case "insert":
      return insertAtCursor(message.text);
  }
  const chat = await editorWindow.chat(page);
  return handleInChat(chat, message).catch((error: unknown) => chat.fail(error));
}
