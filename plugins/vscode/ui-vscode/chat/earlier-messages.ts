import { window } from "vscode";
import { recordOf } from "#kernel/api";
import { CHANGES } from "#kernel/contracts/changes";
import { toResend } from "#kernel/contracts/chat";
import { pathLabel, withMovesOnce } from "#kernel/contracts/moves";
import type { Intent } from "#kernel/contracts/sessions";
import { withImageData } from "./attach.ts";
import type { Chat } from "./chat.ts";
import { runCommand } from "../commands/run-command.ts";

const [RESTORE, KEEP] = ["Undo Their Changes", "Keep Their Changes"];

/** A fork from a user message ends before it, and puts it in the composer. A fork from a reply includes the whole turn. */
export async function forkAt(chat: Chat, seq: number): Promise<void> {
  const { thread } = chat.session;
  const { id, activeEvents } = thread;
  const next = activeEvents.find((event) => event.type === "user" && !event.steer && event.seq >= seq);
  if (next?.seq === activeEvents.find(({ type }) => type === "user")?.seq)
    chat.show(await chat.conversations.create({ folder: chat.workspace.root }));
  else
    await runCommand(chat, ["threads", "fork", id, ...(next ? ["--through", String(next.seq - 1)] : [])], {
      quiet: true,
    });
  if (next?.type === "user" && next.seq === seq)
    chat.page.post({ type: "compose", input: withImageData(toResend(next), thread) });
}

/** Asks whether to undo the file changes of the replaced turns. False means that the message went back to the composer. */
export async function offerRestore(chat: Chat, intent: Extract<Intent, { kind: "replace" }>): Promise<boolean> {
  const { session } = chat;
  const unsent = { ...intent, replaces: intent.seq };
  const changes = await chat.workspace.find(CHANGES);
  const turn = changes?.history(session.thread).find(({ seq }) => seq === intent.seq)?.turn;
  const files = turn ? await changes?.files(session.thread, { turn, onward: true }) : undefined;
  if (!turn || !files?.length) return true;
  const options = { modal: true, detail: withMovesOnce(files).map(pathLabel).join("\n") };
  const answer = await window.showWarningMessage(
    "This message replaces earlier turns, and those turns changed files.",
    options,
    RESTORE,
    KEEP,
  );
  try {
    if (answer === RESTORE) await (await chat.review)?.perform(session, { verb: "undo", turn, onward: true });
  } catch (error) {
    chat.page.post({ type: "failure", error: recordOf(error), unsent });
    return false;
  }
  if (!answer) chat.page.post({ type: "compose", input: unsent });
  return answer !== undefined;
}
