import { messageOf } from "#kernel/api";
import { ATTACHMENTS, type ReadAttachment } from "#kernel/contracts/attachments";
import { readCommand } from "#kernel/contracts/call-command";
import type { Queries } from "#kernel/contracts/chat";
import { dataUrlOf, eventsBefore } from "#kernel/contracts/chat-view";
import type { UserInput } from "#kernel/contracts/events";
import { accountLine } from "./account.ts";
import { withImageData } from "./attach.ts";
import type { Chat } from "./chat.ts";
import { shownActions } from "../commands/shown-actions.ts";

async function suggest({ workspace }: Chat, typed: string): ReturnType<Queries["suggest"]> {
  const attachments = await workspace.find(ATTACHMENTS);
  if (!attachments) return [];
  const kinds = await attachments.kinds();
  const chosen = kinds.find(({ name }) => typed.startsWith(`${name}:`))?.name;
  const narrowing = kinds
    .filter(({ name, takesValue }) => takesValue && !chosen && name.startsWith(typed))
    .map(({ name, description }) => ({ kind: name, value: "", label: `${name}:`, description, narrows: true }));
  const found = await attachments.suggest(chosen ? typed.slice(chosen.length + 1) : typed, chosen);
  // With nothing typed, the kinds say what there is; after that, what matches comes first.
  const items = typed ? [...found, ...narrowing] : [...narrowing, ...found];
  return items.map((item) => ({ ...item, icon: kinds.find(({ name }) => name === item.kind)?.icon }));
}

async function preview({ session }: Chat, message: UserInput): Promise<ReadAttachment[]> {
  try {
    return await session.preview(withImageData(message, session.thread));
  } catch (error) {
    return [{ label: "This message", problem: messageOf(error) }];
  }
}

async function indexState({ workspace, session }: Chat): Promise<string | undefined> {
  const info = (await readCommand(["index info"], workspace, session))?.json;
  return info?.state === "off" ? 'The index is off. To use it, turn on the "repoIndex" setting.' : info?.summary;
}

export function queriesOf(chat: Chat): Queries {
  return {
    earlier: async (beforeSeq) => eventsBefore(chat.session.thread.activeEvents, beforeSeq),
    suggest: (typed) => suggest(chat, typed),
    preview: (message) => preview(chat, message),
    changes: async (seq) => (await chat.review)?.changesAt(chat.session, seq),
    pending: async (withHunks) => (await chat.review)?.pendingOf?.(chat.session, withHunks),
    image: (image) => dataUrlOf(chat.session.thread, image),
    account: () => accountLine(chat.workspace),
    indexState: () => indexState(chat),
    actions: async (sources) => shownActions(chat.workspace, ...sources),
  };
}
